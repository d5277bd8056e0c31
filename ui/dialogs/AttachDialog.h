#pragma once

#include "model/Remote.h"

#include <functional>

class QWidget;

namespace warpglass::client {
class AgentConnection;
}

namespace warpglass::ui {

/// Lists the target's processes, those that use a GPU first, and calls back when the user has chosen one.
void chooseProcess(QWidget* parent, client::AgentConnection& agent,
                   const std::function<void(const RunningProcess&)>& handler);

} // namespace warpglass::ui
