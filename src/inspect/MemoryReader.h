#pragma once

#include "base/Progress.h"
#include "engine/Engine.h"
#include "engine/StopReader.h"
#include "model/Memory.h"

namespace warpglass::inspect {

/// As `engine::Inspection::readMemory`.
Result<MemoryRead> readMemory(engine::StopReader& reader, const MemoryRequest& request, Supervisor& supervisor,
                              const engine::ByteSink& sink);

} // namespace warpglass::inspect
