#pragma once

#include "model/Finding.h"
#include "model/Stop.h"

namespace warpglass::explain {

Finding slowFinding(const Breakpoint& breakpoint, const std::string& why, bool restartHelps);
Finding storesUnwatchedFinding();
/// `state` is the last text of the watchpoint's status.
Finding neverWatchedFinding(const Breakpoint& watchpoint, const std::string& state);
/// `what` is "condition" or "capture", and `fault` is the name of the GPU's exception.
Finding probeFaultFinding(std::string_view what, const std::string& expression, const std::string& fault,
                          const Frame& frame);

/// Names a breakpoint's condition as the possible cause of a fault whose place cuda-gdb did not report.
Finding suspectProbeFinding(const Breakpoint& breakpoint, const std::string& fault);

/// Says what is lost when the injected library is not in the program. `why` is one or more whole sentences.
Finding libraryNotLoadedFinding(const std::string& why);

} // namespace warpglass::explain
