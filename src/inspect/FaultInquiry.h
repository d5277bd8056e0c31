#pragma once

#include "engine/StopReader.h"
#include "explain/FaultCause.h"
#include "model/Halt.h"

namespace warpglass::inspect {

/// Adds the grid's launch and the program's allocations to the evidence, after the faulting addresses have been read.
using AddHistory = std::function<Status(explain::FaultEvidence& evidence, KernelId grid)>;

/// Gathers the evidence for a GPU fault in the selected warp, and finds its cause. This may select another lane there.
Result<explain::FaultVerdict> inquireIntoFault(engine::StopReader& reader, const AddHistory& addHistory,
                                               const Halt& halt);

} // namespace warpglass::inspect
