#pragma once

#include "debugger/Debugger.h"

#include <functional>

/// Reading a stopped program for the views.
namespace warpglass::session {

using RowSink = std::function<void(std::vector<LaneRow>)>;

/// Fills one part of a snapshot, if that is wanted.
Status takeIf(bool isWanted, auto& part, const auto& read) {
    if (isWanted) {
        WG_TRY(value, read());
        part = std::move(value);
    }
    return Done{};
}

/// A dump has no host threads, though cuda-gdb lists one.
Result<Snapshot> takeSnapshot(debugger::Debugger& debugger, const SnapshotRequest& request, bool hasHost);

/// The first few that are worth a column.
std::vector<std::string> plainLocals(const std::vector<Variable>& locals);

/// Hands the rows over in chunks, the focused warp's first. On the host there is one row.
Status readLanes(debugger::Debugger& debugger, const LanesRequest& request, Supervisor& supervisor,
                 const RowSink& sink);

} // namespace warpglass::session
