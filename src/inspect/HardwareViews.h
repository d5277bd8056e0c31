#pragma once

#include "engine/StopReader.h"

#include <functional>
#include <set>

/// Reads the hardware's state at a stop, for the panels of warps, lanes, resources, disassembly and registers.
namespace warpglass::inspect {

/// The facts that decide a warp's state in the warp map, and that the warp itself does not show.
struct WarpMarks {
    std::function<Result<bool>(std::uint64_t pc)> isAtBreakpoint;
    std::set<WarpSlot> atBarrier;
    std::optional<WarpSlot> faulted;
};

Result<WarpMap> mapWarps(engine::StopReader& reader, const WarpMarks& marks);

/// Lists the lanes of the selected warp. The list is empty with the focus on the host.
Result<std::vector<LaneFacts>> listLanes(engine::StopReader& reader);

Result<Resources> listResources(engine::StopReader& reader);

Result<Disassembly> listCode(engine::StopReader& reader, const CodeRequest& request);

Result<std::vector<Register>> listRegisters(engine::StopReader& reader, LaneScope scope);

} // namespace warpglass::inspect
