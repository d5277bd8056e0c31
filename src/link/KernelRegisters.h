#pragma once

#include "explain/FailedCalls.h"
#include "platform/Files.h"

namespace warpglass::link {

/// If the call is a launch that failed for lack of registers, fills in how many its kernel uses. The count is read from
/// the file that made the launch, or from `program` when the launching frame names no library.
void addRegisters(explain::FailedCall& call, const platform::Path& program = {});

} // namespace warpglass::link
