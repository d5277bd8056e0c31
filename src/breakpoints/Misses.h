#pragma once

#include "breakpoints/BreakpointTable.h"
#include "explain/FailedCalls.h"
#include "model/Launch.h"

namespace warpglass::breakpoints {

/// When the program ends, explains each breakpoint that never bound, and each one in a kernel that was never hit.
void explainMisses(BreakpointTable& table, const Launch& launch, const explain::FailedCalls& calls, int exitCode,
                   engine::Listener& listener);

} // namespace warpglass::breakpoints
