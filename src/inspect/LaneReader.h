#pragma once

#include "engine/Engine.h"
#include "engine/StopReader.h"

namespace warpglass::inspect {

/// The first few that are worth a column of Warp Watch.
std::vector<std::string> plainLocals(const std::vector<Variable>& locals);

/// As `engine::Inspection::lanes`.
Status readLanes(engine::StopReader& reader, const LanesRequest& request, Supervisor& supervisor,
                 const engine::RowSink& sink);

} // namespace warpglass::inspect
