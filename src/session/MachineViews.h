#pragma once

#include "core/Values.h"
#include "debugger/Debugger.h"

#include <functional>
#include <set>

/// Reading the hardware's side of a stop, for the views.
namespace warpglass::session {

/// What the session knows of a stop beyond the warps themselves.
struct WarpMarks {
    std::function<Result<bool>(std::uint64_t pc)> isAtBreakpoint;
    std::set<debugger::WarpSlot> atBarrier;
    std::optional<debugger::WarpSlot> faulted;
};

Result<WarpMap> mapWarps(debugger::Debugger& debugger, const WarpMarks& marks);

/// Of the selected warp; none on the host.
Result<std::vector<LaneFacts>> listLanes(debugger::Debugger& debugger);

Result<Resources> listResources(debugger::Debugger& debugger);

Result<Disassembly> listCode(debugger::Debugger& debugger, const CodeRequest& request);

Result<std::vector<Register>> listRegisters(debugger::Debugger& debugger, LaneScope scope);

} // namespace warpglass::session
