#pragma once

class QWidget;

namespace warpglass::client {
class Profile;
}

namespace warpglass::ui {

void editPreferences(QWidget* parent, client::Profile& profile);

} // namespace warpglass::ui
