#pragma once

#include "core/Activity.h"
#include "core/Finding.h"

namespace warpglass::explain {

/// One finding for each kind of report at each place in Compute Sanitizer's log, in the order of their first reports.
std::vector<Finding> sanitizerFindings(Tool tool, std::string_view log);

} // namespace warpglass::explain
