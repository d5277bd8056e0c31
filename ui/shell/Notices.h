#pragma once

namespace warpglass::client {
class DebugSession;
class Profile;
} // namespace warpglass::client

namespace warpglass::ui {

class Banners;
class Launcher;
class Remedies;

/// From now on, shows failures, refusals and findings as banners, and takes each down when it no longer applies.
void postNotices(Banners& banners, client::DebugSession& session, client::Profile& profile, Launcher& launcher,
                 Remedies& remedies);

} // namespace warpglass::ui
