#pragma once

#include "model/Activity.h"
#include "model/Finding.h"

namespace warpglass::explain {

/// One finding for each kind of report at each place in Compute Sanitizer's log, in the order of their first reports.
std::vector<Finding> sanitizerFindings(Tool tool, std::string_view log);

/// Why the program was not checked, or not to its end, when Compute Sanitizer has exited by itself with this log.
std::optional<std::string> sanitizerFailure(std::string_view log, int exitCode);

} // namespace warpglass::explain
