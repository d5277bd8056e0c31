// The part of `ThreadSurvey` for lanes that wait for other lanes of their own warp.
#include "session/ThreadSurvey.h"

#include "core/Expression.h"
#include "core/Text.h"
#include "debugger/Evaluation.h"

#include <algorithm>
#include <bit>

namespace warpglass::session {
namespace {

unsigned firstLaneOf(debugger::LaneMask lanes) {
    return static_cast<unsigned>(std::countr_zero(lanes));
}

/// Where in the user's code the selected lane is. The stack leaves out inlined calls in optimised code.
Result<SourcePlace> usersPlaceOf(debugger::Debugger& debugger, const std::vector<Frame>& frames) {
    std::vector<SourcePlace> chain;
    for (const auto& frame : frames) {
        chain.push_back({withoutParameters(frame.function), frame.file, frame.line});
        if (frame.level == 0) {
            WG_TRY(inlined, debugger.code().placesAt(std::array{frame.address}));
            chain.insert(chain.end(), inlined.front().begin(), inlined.front().end());
        }
    }
    return usersPlaceIn(chain);
}

} // namespace

/// The lanes that the mask of a run's instruction names. It is 0 if the mask cannot be read.
Result<std::uint32_t> ThreadSurvey::maskOf(const Run& run, const explain::WarpSync& sync) {
    if (const auto number = explain::immediateOf(sync.mask))
        return static_cast<std::uint32_t>(*number);
    const auto argument = between(sync.mask, "c[0x0][", "]");
    const auto expression = argument ? concat("*(@parameter unsigned*)", *argument) : "(unsigned)$" + sync.mask;
    WG_TRY(rows, m_debugger.lanes().read({{*run.warp, 1U << firstLaneOf(run.lanes)}}, {expression}, {}));
    const bool wasRead = !rows.empty() && !rows.front().values.empty();
    return static_cast<std::uint32_t>(wasRead ? debugger::numberIn(rows.front().values.front()).value_or(0) : 0);
}

Result<std::vector<explain::WarpWait>> ThreadSurvey::warpWaitsIn(const std::vector<Run>& all) {
    std::map<const debugger::Warp*, std::vector<explain::LaneGroup>> diverged;
    for (const auto& run : all) {
        if (run.warp->divergent == 0)
            continue;
        auto& group = diverged[run.warp].emplace_back(explain::LaneGroup{run.lanes, run.pc});
        group.isBeforeBarrier = m_barriers.contains(run.pc) && run.pc <= m_barriers.at(run.pc);
        if (const auto sync = m_warpSyncs.find(run.pc); sync != m_warpSyncs.end()) {
            WG_TRY(mask, maskOf(run, sync->second));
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

Status ThreadSurvey::lookAt(explain::WarpWait& wait) {
    auto& threads = m_debugger.threads();
    WG_TRY(kernel, m_debugger.gpu().kernel(wait.kernel));
    WG_TRY(slot, slotOf(wait.kernel, wait.block, wait.warp));
    WG_CHECK(threads.selectLane(slot, firstLaneOf(wait.waitingLanes)));
    WG_TRY(waitingFrames, threads.stack());
    WG_TRY(waitingAt, usersPlaceOf(m_debugger, waitingFrames));
    WG_CHECK(threads.selectLane(slot, firstLaneOf(wait.awaitedLanes)));
    WG_TRY(awaitedFrames, threads.stack());
    WG_TRY(awaitedAt, usersPlaceOf(m_debugger, awaitedFrames));
    wait.kernelName = kernel.name;
    wait.waitingAt = waitingAt;
    wait.awaitedAt = awaitedAt;
    if (wait.isDeadlock())
        return threads.selectLane(slot, firstLaneOf(wait.waitingLanes));

    std::vector<std::uint64_t> calls;
    for (const auto& frame : waitingFrames)
        calls.push_back(frame.address);
    for (const auto& frame : awaitedFrames) {
        WG_TRY(instructions, m_debugger.code().functionAt(frame.address));
        if (explain::isInLoopApartFromWarp(explain::parseSass(instructions), frame.address, calls)) {
            wait.awaited = explain::WarpWait::Awaited::Spinning;
            break;
        }
    }
    return Done{};
}

} // namespace warpglass::session
