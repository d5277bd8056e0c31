#pragma once

#include "agent/Agent.h"
#include "protocol/Messages.h"

namespace warpglass::agent {

/// Loads the program, opens the dump or attaches. What is wrong with the program or the GPU comes as findings too.
Result<std::unique_ptr<session::Session>> startSession(Agent& agent, const protocol::LaunchRequest& request);

Result<std::unique_ptr<session::ToolRun>> prepareToolRun(Agent& agent, const protocol::LaunchRequest& request);

} // namespace warpglass::agent
