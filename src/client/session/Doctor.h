#pragma once

#include "client/connection/TargetFiles.h"

namespace warpglass::client {

/// On Windows, for a program of Windows' own: why cuda-gdb cannot debug it, with the ways forward.
std::optional<Finding> nativeProgramFinding(const std::string& program);

/// Runs the doctor on the target; or here, for a native program and where there is no agent to ask.
void examine(AgentConnection& agent, TargetFiles& files, protocol::Examine request, QObject* owner,
             const TargetFiles::Handler<Checkup>& handler);

} // namespace warpglass::client
