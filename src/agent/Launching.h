#pragma once

#include "agent/Agent.h"

namespace warpglass::agent {

/// Loads the program, opens the dump or attaches. What is wrong with the program or the GPU comes as findings too.
Result<std::unique_ptr<engine::Run>> openRun(Agent& agent, const protocol::LaunchRequest& request);

} // namespace warpglass::agent
