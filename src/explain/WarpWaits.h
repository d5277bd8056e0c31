#pragma once

#include "explain/BarrierWaits.h"
#include "explain/Sass.h"

namespace warpglass::explain {

/// Those lanes of one warp that stand at the same instruction.
struct LaneGroup {
    std::uint32_t lanes = 0;
    std::uint64_t pc = 0;
    std::optional<WarpSync> sync;
    std::uint32_t named = 0;      ///< The value of the mask in `sync`.
    bool isBeforeBarrier = false; ///< They wait for the rest of their warp in order to enter a block's barrier.
};

/// In one warp, some lanes wait in a shuffle, a vote or the like for lanes that its mask names and that are elsewhere.
struct WarpWait {
    enum class Awaited {
        Running,
        Spinning,  ///< They are in a loop that does not lead through the place where the others wait.
        AtBarrier, ///< With this and the next, they wait in turn, so that no lane can go on.
        InOtherSync,
    };

    std::uint64_t pc = 0;
    WarpSync::Kind kind = WarpSync::Kind::SyncWarp;
    std::uint32_t mask = 0;
    std::uint32_t waitingLanes = 0;
    std::uint32_t awaitedLanes = 0;
    Awaited awaited = Awaited::Running;

    KernelId kernel{};
    BlockIdx block;
    Extent blockDim;
    unsigned warp = 0; ///< In its block.
    std::string kernelName;
    SourcePlace waitingAt;
    SourcePlace awaitedAt;

    bool isDeadlock() const { return awaited == Awaited::AtBarrier || awaited == Awaited::InOtherSync; }
    bool isSameAs(const WarpWait& other) const;
};

/// Takes all the living lanes of one warp. It fills in the members of the wait up to `awaited`.
std::optional<WarpWait> warpWaitAmong(std::span<const LaneGroup> groups);

/// Nothing unless the wait looks like a hang. `warps` is the number of warps that wait in the same way.
std::optional<Finding> warpWaitFinding(const WarpWait& wait, std::size_t warps, Samples samples);

} // namespace warpglass::explain
