#pragma once

#include "engine/StopReader.h"
#include "explain/FaultCause.h"
#include "model/Halt.h"

namespace warpglass::inspect {

/// Adds what the engine knows of the grid's launch and of the program's allocations, once the addresses are known.
using AddHistory = std::function<Status(explain::FaultEvidence& evidence, KernelId grid)>;

/// Gathers the evidence at a GPU fault, in the selected warp, and judges it. The selection may move within that warp.
Result<explain::FaultVerdict> inquireIntoFault(engine::StopReader& reader, const AddHistory& addHistory,
                                               const Halt& halt);

} // namespace warpglass::inspect
