#pragma once

#include "engine/Engine.h"
#include "engine/StopReader.h"

namespace warpglass::inspect {

/// Implements `engine::Inspection::readMemory`.
Result<MemoryRead> readMemory(engine::StopReader& reader, const MemoryRequest& request, Supervisor& supervisor,
                              const engine::ByteSink& sink);

} // namespace warpglass::inspect
