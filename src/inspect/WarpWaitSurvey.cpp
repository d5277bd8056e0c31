#include "inspect/WarpWaitSurvey.h"

#include "base/Text.h"
#include "engine/StopReader.h"
#include "model/Expression.h"

#include <algorithm>
#include <bit>

namespace warpglass::inspect {
namespace {

unsigned firstLaneOf(LaneMask lanes) {
    return static_cast<unsigned>(std::countr_zero(lanes));
}

/// Where in the user's code the selected lane is. The stack leaves out inlined calls in optimised code.
Result<SourcePlace> usersPlaceOf(engine::StopReader& reader, const std::vector<Frame>& frames) {
    std::vector<SourcePlace> chain;
    for (const auto& frame : frames) {
        chain.push_back({withoutParameters(frame.function), frame.file, frame.line});
        if (frame.level == 0) {
            WG_TRY(inlined, reader.code().placesAt(std::array{frame.address}));
            chain.insert(chain.end(), inlined.front().begin(), inlined.front().end());
        }
    }
    return usersPlaceIn(chain);
}

/// The lanes that the mask of a run's instruction names. It is 0 if the mask cannot be read.
Result<std::uint32_t> maskOf(engine::StopReader& reader, const LaneRun& run, const explain::WarpSync& sync) {
    if (const auto number = explain::immediateOf(sync.mask))
        return static_cast<std::uint32_t>(*number);
    const auto argument = between(sync.mask, "c[0x0][", "]");
    const auto expression = argument ? concat("*(@parameter unsigned*)", *argument) : "(unsigned)$" + sync.mask;
    WG_TRY(rows, reader.lanes().read({{*run.warp, 1U << firstLaneOf(run.lanes)}}, {expression}, {}));
    const bool wasRead = !rows.empty() && !rows.front().values.empty();
    return static_cast<std::uint32_t>(wasRead ? numberIn(rows.front().values.front()).value_or(0) : 0);
}

} // namespace

Result<WarpSlot> slotOf(engine::StopReader& reader, KernelId kernel, const BlockIdx& block, unsigned warpIndex) {
    WG_TRY(warps, reader.gpu().allWarps());
    const auto warp = std::ranges::find_if(*warps, [&](const Warp& each) {
        return each.kernel == kernel && each.block == block && each.index == warpIndex;
    });
    if (warp == warps->end())
        return failure("A warp has left the GPU while the program was stopped.");
    return warp->slot;
}

Result<std::vector<explain::WarpWait>> warpWaitsIn(engine::StopReader& reader, const std::vector<LaneRun>& all,
                                                   const WaitingPlaces& places) {
    std::map<const Warp*, std::vector<explain::LaneGroup>> diverged;
    for (const auto& run : all) {
        if (run.warp->divergent == 0)
            continue;
        auto& group = diverged[run.warp].emplace_back(explain::LaneGroup{run.lanes, run.pc});
        group.isBeforeBarrier = places.barriers.contains(run.pc) && run.pc <= places.barriers.at(run.pc);
        if (const auto sync = places.warpSyncs.find(run.pc); sync != places.warpSyncs.end()) {
            WG_TRY(mask, maskOf(reader, run, sync->second));
            group.sync = sync->second;
            group.named = mask;
        }
    }
    std::vector<explain::WarpWait> waits;
    for (const auto& [warp, groups] : diverged) {
        if (auto wait = explain::warpWaitAmong(groups)) {
            wait->kernel = warp->kernel;
            wait->block = warp->block;
            wait->blockDim = warp->blockDim;
            wait->warp = warp->index;
            waits.push_back(std::move(*wait));
        }
    }
    std::ranges::stable_sort(
        waits, {}, [](const auto& each) { return std::pair(!each.isDeadlock(), std::popcount(each.awaitedLanes)); });
    return waits;
}

Status lookAtWarpWait(engine::StopReader& reader, explain::WarpWait& wait) {
    auto& threads = reader.threads();
    WG_TRY(kernel, reader.gpu().kernel(wait.kernel));
    WG_TRY(slot, slotOf(reader, wait.kernel, wait.block, wait.warp));
    WG_CHECK(threads.selectLane(slot, firstLaneOf(wait.waitingLanes)));
    WG_TRY(waitingFrames, threads.stack());
    WG_TRY(waitingAt, usersPlaceOf(reader, waitingFrames));
    WG_CHECK(threads.selectLane(slot, firstLaneOf(wait.awaitedLanes)));
    WG_TRY(awaitedFrames, threads.stack());
    WG_TRY(awaitedAt, usersPlaceOf(reader, awaitedFrames));
    wait.kernelName = kernel.name;
    wait.waitingAt = waitingAt;
    wait.awaitedAt = awaitedAt;
    if (wait.isDeadlock())
        return threads.selectLane(slot, firstLaneOf(wait.waitingLanes));

    std::vector<std::uint64_t> calls;
    for (const auto& frame : waitingFrames)
        calls.push_back(frame.address);
    for (const auto& frame : awaitedFrames) {
        WG_TRY(instructions, reader.code().functionAt(frame.address));
        if (explain::isInLoopApartFromWarp(explain::parseSass(instructions), frame.address, calls)) {
            wait.awaited = explain::WarpWait::Awaited::Spinning;
            break;
        }
    }
    return Done{};
}

} // namespace warpglass::inspect
