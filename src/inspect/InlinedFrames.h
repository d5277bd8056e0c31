#pragma once

#include "engine/StopReader.h"

namespace warpglass::inspect {

/// Returns the selected thread's frames. In optimised device code, each call that was inlined gets a frame too.
Result<std::vector<Frame>> stackWithInlinedCalls(engine::StopReader& reader);

} // namespace warpglass::inspect
