#pragma once

#include "explain/FailedCalls.h"
#include "platform/Files.h"

namespace warpglass::link {

/// For a launch that lacks registers: its kernel's, from the file that launched it. That is `program` where the
/// launching frame names none.
void addRegisters(explain::FailedCall& call, const platform::Path& program = {});

} // namespace warpglass::link
