#pragma once

#include "explain/FailedCalls.h"
#include "session/BreakpointTable.h"

namespace warpglass::session {

/// At the program's end, says of each breakpoint that never bound, and each in a kernel that was never hit, why not.
void explainMisses(BreakpointTable& table, const Launch& launch, const explain::FailedCalls& calls, int exitCode,
                   Listener& listener);

} // namespace warpglass::session
