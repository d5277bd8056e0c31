#pragma once

#include "model/Stop.h"

#include <bit>
#include <map>

namespace warpglass {

/// Where a warp sits on the hardware.
struct WarpSlot {
    int device = 0;
    int sm = 0;
    int warp = 0;

    auto operator<=>(const WarpSlot&) const = default;
};

/// One thread of the GPU, both as the program and as the hardware number it.
struct LaneFocus {
    GpuThread thread;
    WarpSlot slot;
    unsigned lane = 0;
};

/// The thread and frame in which expressions are evaluated.
struct Selection {
    std::optional<LaneFocus> gpu;
    int hostThread = 1;
    Frame frame;
};

using LaneMask = std::uint32_t;

inline unsigned firstLaneOf(LaneMask mask) {
    return static_cast<unsigned>(std::countr_zero(mask));
}

inline bool hasLane(LaneMask mask, unsigned lane) {
    return ((mask >> lane) & 1U) != 0;
}

struct Warp {
    WarpSlot slot;
    KernelId kernel{};
    BlockIdx block;
    Extent blockDim;
    unsigned index = 0; ///< The warp's index in its block.
    LaneMask active = 0;
    LaneMask divergent = 0;
    std::uint64_t pc = 0; ///< The address that the active lanes are at.

    GpuThread threadOf(unsigned lane) const { return {kernel, block, threadAt(index * lanesPerWarp + lane, blockDim)}; }
    LaneState stateOf(unsigned lane) const {
        return hasLane(active, lane) ? LaneState::Active
                                     : (hasLane(divergent, lane) ? LaneState::Inactive : LaneState::Exited);
    }
};

struct FaultedLane {
    WarpSlot slot;
    unsigned lane = 0;
    std::string exception;
};

/// The inactive lanes of a warp, by the address at which they wait.
using Branches = std::map<std::uint64_t, LaneMask>;

} // namespace warpglass
