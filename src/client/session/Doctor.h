#pragma once

#include "client/connection/TargetFiles.h"

namespace warpglass::client {

/// On Windows, explains why cuda-gdb cannot debug a native Windows program. It returns nothing for any other program.
std::optional<Finding> nativeProgramFinding(const std::string& program);

/// Runs the doctor on the target. It runs on this machine for a native Windows program, or when there can be no agent.
void examine(AgentConnection& agent, TargetFiles& files, protocol::Examine request, QObject* owner,
             const TargetFiles::Handler<Checkup>& handler);

} // namespace warpglass::client
