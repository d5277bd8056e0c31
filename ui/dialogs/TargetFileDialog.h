#pragma once

#include "dialogs/FileDialogs.h"

namespace warpglass::client {
class AgentConnection;
}

namespace warpglass::ui {

enum class Wanted { File, Folder, NewFile };

/// Like the choosers for our own files, but among the target's. It begins at `start`, which may be a file or empty.
void chooseOnTarget(QWidget* parent, client::AgentConnection& agent, const QString& title, Wanted wanted,
                    const QString& start, const PathHandler& handler);

} // namespace warpglass::ui
