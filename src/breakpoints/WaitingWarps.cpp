#include "breakpoints/WaitingWarps.h"

#include "base/Text.h"
#include "inspect/Conditions.h"

#include <algorithm>

namespace warpglass::breakpoints {

void WaitingWarps::markSelectedAsSeen() {
    const auto& selection = m_reader.threads().selection();
    if (const auto& gpuFocus = selection.gpu)
        m_seen.insert({gpuFocus->thread.kernel, gpuFocus->thread.block, gpuFocus->slot.warp, selection.frame.address});
}

void WaitingWarps::forgetAll() {
    m_seen.clear();
    forgetTests();
}

Result<std::optional<WaitingWarps::Hit>> WaitingWarps::next(BreakpointTable& table, link::LaunchFinder& launches,
                                                            const IsHeld& isHeld) {
    for (auto& entry : table.entries()) {
        if (!entry.isArmed() || entry.locations().ofEngine.empty())
            continue;
        const auto condition = splitCondition(entry.conditionInForce());
        WG_TRY(warps, m_reader.gpu().allWarps());
        for (const auto& warp : *warps) {
            const Position position{warp.kernel, warp.block, warp.slot.warp, warp.pc};
            WG_TRY(isThere, entry.stopsAt(warp.pc) ? true : isHeld(entry, warp.pc));
            if (!isThere || m_seen.contains(position) || m_failedTests.contains({entry.wanted().id, position}))
                continue;
            WG_TRY(isInLaunch, launches.mayBeLaunch(warp.kernel, entry.wanted().launch));
            WG_TRY(lane, isInLaunch ? firstMatch(warp, condition) : std::optional<unsigned>());
            if (lane && !condition.rest.empty())
                WG_CHECK(m_reader.threads().selectLane(warp.slot, *lane));
            WG_TRY(holds, lane ? holdsInSelected(table, entry, true) : false);
            if (holds)
                return std::optional<Hit>({&entry, warp.slot, *lane});
            if (entry.hasFailed())
                break;
            m_failedTests.insert({entry.wanted().id, position});
            if (condition.rest.empty())
                continue;
            m_supervisor.report(
                {concat("Testing the condition in the warps that wait at ", describePlace(entry.wanted())),
                 static_cast<int>(100 * (&warp - warps->data()) / std::ssize(*warps))});
            if (m_supervisor.isCancelled())
                return cancelled();
        }
    }
    return std::optional<Hit>();
}

Result<bool> WaitingWarps::holdsInSelected(BreakpointTable& table, TrackedBreakpoint& entry, bool hasPassed) {
    const auto condition = entry.conditionInForce();
    hasPassed = hasPassed && !entry.isTestedByAgent();
    const bool isOnGpu = m_reader.threads().selection().gpu.has_value();
    if (condition.empty() || (hasPassed && (!isOnGpu || splitCondition(condition).rest.empty())))
        return true;
    WG_TRY(value, m_reader.variables().evaluate(inspect::asTest(condition)));
    if (value.wasRead())
        return hasPassed || inspect::passed(value);
    // Where a probe tests the condition, cuda-gdb only backs it up.
    if (!isOnGpu || !entry.probe().serves) {
        WG_TRY(why, inspect::describeFailure(m_reader, condition, value));
        table.failCondition(entry, why);
    }
    return false;
}

Result<std::optional<unsigned>> WaitingWarps::firstMatch(const Warp& warp, const SplitCondition& condition) {
    LaneMask candidates = 0;
    for (unsigned lane = 0; lane < lanesPerWarp; ++lane) {
        if (hasLane(warp.active, lane) && condition.filter.includes(warp.block, warp.threadOf(lane).thread))
            candidates |= 1U << lane;
    }
    if (candidates == 0)
        return std::optional<unsigned>();
    if (condition.rest.empty())
        return std::optional(firstLaneOf(candidates));

    WG_TRY(rows, m_reader.lanes().read({{warp, candidates}}, {inspect::asTest(condition.rest)}, {}));
    const auto match = std::ranges::find_if(
        rows, [](const LaneRow& row) { return !row.values[0].wasRead() || inspect::passed(row.values[0]); });
    return match == rows.end() ? std::nullopt : std::optional(match->position % lanesPerWarp);
}

} // namespace warpglass::breakpoints
