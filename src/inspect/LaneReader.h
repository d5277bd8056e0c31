#pragma once

#include "engine/Engine.h"
#include "engine/StopReader.h"

namespace warpglass::inspect {

/// Picks the first few scalars and pointers that can differ between lanes, as default columns for Warp Watch.
std::vector<std::string> plainLocals(const std::vector<Variable>& locals);

/// Implements `engine::Inspection::lanes`.
Status readLanes(engine::StopReader& reader, const LanesRequest& request, Supervisor& supervisor,
                 const engine::RowSink& sink);

} // namespace warpglass::inspect
