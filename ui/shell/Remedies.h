#pragma once

#include "model/Finding.h"

#include <QObject>

namespace warpglass::client {
class DebugSession;
class GpuInventory;
class Profile;
} // namespace warpglass::client

namespace warpglass::ui {

class Launcher;

/// Carries out what findings offer, and brings disabled breakpoints back when the cause has gone.
class Remedies final : public QObject {
    Q_OBJECT

public:
    Remedies(client::DebugSession& session, client::Profile& profile, client::GpuInventory& gpus, Launcher& launcher);

    /// Starts no session, unless the offer is nothing else.
    void remember(const Offer& offer);
    /// Also goes on with it: in the run that is under way if that can be, and otherwise in a new one.
    void apply(const Offer& offer);

private:
    void followCause();

    client::DebugSession& m_session;
    client::Profile& m_profile;
    client::GpuInventory& m_gpus;
    Launcher& m_launcher;
};

} // namespace warpglass::ui
