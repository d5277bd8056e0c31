#pragma once

#include "engine/StopReader.h"
#include "model/Values.h"

#include <functional>
#include <set>

/// Reading the hardware's side of a stop, for the views.
namespace warpglass::inspect {

/// What the session knows of a stop beyond the warps themselves.
struct WarpMarks {
    std::function<Result<bool>(std::uint64_t pc)> isAtBreakpoint;
    std::set<WarpSlot> atBarrier;
    std::optional<WarpSlot> faulted;
};

Result<WarpMap> mapWarps(engine::StopReader& reader, const WarpMarks& marks);

/// Of the selected warp; none on the host.
Result<std::vector<LaneFacts>> listLanes(engine::StopReader& reader);

Result<Resources> listResources(engine::StopReader& reader);

Result<Disassembly> listCode(engine::StopReader& reader, const CodeRequest& request);

Result<std::vector<Register>> listRegisters(engine::StopReader& reader, LaneScope scope);

} // namespace warpglass::inspect
