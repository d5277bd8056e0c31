#pragma once

#include "debugger/Debugger.h"
#include "explain/FaultCause.h"
#include "session/LedgerEvidence.h"

namespace warpglass::session {

/// Gathers the evidence at a GPU fault, in the selected warp, and judges it. The selection may move within that warp.
Result<explain::FaultVerdict> inquireIntoFault(debugger::Debugger& debugger, LedgerEvidence& ledger,
                                               const debugger::Halt& halt);

} // namespace warpglass::session
