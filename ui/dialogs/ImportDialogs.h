#pragma once

#include "client/settings/Profile.h"

#include <functional>

class QWidget;

namespace warpglass::ui {

/// Adds a file's configurations to the user's, and opens a dialog that lists the settings that cannot be honoured.
Status importConfigurations(QWidget* parent, client::Profile& profile, const QString& path, const QString& openFile);

/// Asks the user to agree to the active configuration's commands. If none needs that, `proceed` is called at once.
void confirmCommands(QWidget* parent, client::Profile& profile, const std::function<void(bool agreed)>& proceed);

} // namespace warpglass::ui
