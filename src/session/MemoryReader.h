#pragma once

#include "core/Memory.h"
#include "core/Progress.h"
#include "debugger/Debugger.h"

#include <functional>

namespace warpglass::session {

using ByteSink = std::function<void(std::string)>;

/// Hands the bytes over in pieces, with zeros in the gaps. A bad expression is no error: the result says what is wrong.
Result<MemoryRead> readMemory(debugger::Debugger& debugger, const MemoryRequest& request, Supervisor& supervisor,
                              const ByteSink& sink);

} // namespace warpglass::session
