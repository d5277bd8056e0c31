#pragma once

#include "client/settings/Profile.h"

#include <functional>

class QWidget;

namespace warpglass::ui {

/// Adds a file's configurations to the user's, and lists what of them cannot be honoured.
Status importConfigurations(QWidget* parent, client::Profile& profile, const QString& path, const QString& openFile);

/// Asks for the file first.
void chooseImport(QWidget* parent, client::Profile& profile, const QString& openFile,
                  const std::function<void(const Status&)>& handler);

/// Calls `proceed` once the user has agreed to the active configuration's commands, which may have been earlier.
void confirmCommands(QWidget* parent, client::Profile& profile, const std::function<void(bool agreed)>& proceed);

} // namespace warpglass::ui
