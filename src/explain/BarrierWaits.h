#pragma once

#include "model/Fault.h"
#include "model/Finding.h"

namespace warpglass::explain {

/// In one block, some threads stand at a barrier that others have not come to.
struct BarrierWait {
    KernelId kernel{};
    BlockIdx block;
    std::uint64_t barrier = 0;
    unsigned waiting = 0;
    std::vector<ThreadIdx> awaited;
    bool isDeadlock = false; ///< Those stand at another barrier.
    bool isSpinning = false; ///< The first of them is in a loop with no barrier.
    std::string kernelName;
    SourcePlace waitingAt;
    SourcePlace awaitedAt;

    bool isSameAs(const BarrierWait& other) const;
};

enum class Samples { One, Two };

/// The sentence with which a finding on a hang ends, with a space before it.
std::string_view describeEvidence(Samples samples);

/// Nothing unless it looks like a hang. `blocks` is how many there are with a wait.
std::optional<Finding> barrierFinding(const BarrierWait& wait, std::size_t blocks, Samples samples);

} // namespace warpglass::explain
