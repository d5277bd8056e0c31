#pragma once

#include "model/Activity.h"
#include "model/Finding.h"

namespace warpglass::explain {

/// Returns one finding for each kind of report at each place in Compute Sanitizer's log, in order of first appearance.
std::vector<Finding> sanitizerFindings(Tool tool, std::string_view log);

/// Returns why the check did not start or finish, if so, given the log of a Compute Sanitizer that exited by itself.
std::optional<std::string> sanitizerFailure(std::string_view log, int exitCode);

} // namespace warpglass::explain
