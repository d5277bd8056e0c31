#pragma once

#include "breakpoints/BreakpointTable.h"
#include "explain/FailedCalls.h"
#include "model/Launch.h"

namespace warpglass::breakpoints {

/// At the program's end, says of each breakpoint that never bound, and each in a kernel that was never hit, why not.
void explainMisses(BreakpointTable& table, const Launch& launch, const explain::FailedCalls& calls, int exitCode,
                   engine::Listener& listener);

} // namespace warpglass::breakpoints
