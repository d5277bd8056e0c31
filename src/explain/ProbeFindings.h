#pragma once

#include "model/Finding.h"
#include "model/Stop.h"

namespace warpglass::explain {

Finding slowFinding(const Breakpoint& breakpoint, const std::string& why, bool restartHelps);
Finding storesUnwatchedFinding();
/// `state` is what its status last said.
Finding neverWatchedFinding(const Breakpoint& watchpoint, const std::string& state);
/// `what` is "condition" or "capture", and `fault` is the GPU's name for it.
Finding probeFaultFinding(std::string_view what, const std::string& expression, const std::string& fault,
                          const Frame& frame);

/// For a fault that cuda-gdb has not placed.
Finding suspectProbeFinding(const Breakpoint& breakpoint, const std::string& fault);

} // namespace warpglass::explain
