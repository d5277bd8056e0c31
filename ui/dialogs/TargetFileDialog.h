#pragma once

#include "dialogs/FileDialogs.h"

namespace warpglass::client {
class AgentConnection;
}

namespace warpglass::ui {

enum class Wanted { File, Folder, NewFile };

/// Lets the user choose a path on the target. The dialog begins at `start`, which may be a folder, a file or empty.
void chooseOnTarget(QWidget* parent, client::AgentConnection& agent, const QString& title, Wanted wanted,
                    const QString& start, const PathHandler& handler);

} // namespace warpglass::ui
