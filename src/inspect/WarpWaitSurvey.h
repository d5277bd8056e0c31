#pragma once

#include "engine/StopReader.h"
#include "explain/WarpWaits.h"

namespace warpglass::inspect {

/// Lanes of a warp that are at one address, which is 0 if it was not read.
struct LaneRun {
    const Warp* warp = nullptr;
    LaneMask lanes = 0;
    std::uint64_t pc = 0;
};

/// The instructions at which lanes wait for others, by the address that such a lane stands at.
struct WaitingPlaces {
    const std::map<std::uint64_t, std::uint64_t>& barriers;
    const std::map<std::uint64_t, explain::WarpSync>& warpSyncs;
};

/// Finds the lanes that wait in a shuffle or the like for other lanes of their warp. The likeliest hang comes first.
Result<std::vector<explain::WarpWait>> warpWaitsIn(engine::StopReader& reader, const std::vector<LaneRun>& all,
                                                   const WaitingPlaces& places);

/// Adds where both sides are. It selects a waiting lane in a deadlock, and otherwise an awaited one.
Status lookAtWarpWait(engine::StopReader& reader, explain::WarpWait& wait);

Result<WarpSlot> slotOf(engine::StopReader& reader, KernelId kernel, const BlockIdx& block, unsigned warpIndex);

} // namespace warpglass::inspect
