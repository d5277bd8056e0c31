#pragma once

#include "breakpoints/BreakpointTable.h"
#include "link/LaunchFinder.h"
#include "model/Expression.h"

#include <functional>
#include <set>

namespace warpglass::breakpoints {

/// Finds the warps that stand at a breakpoint and have not been reported.
///
/// Many warps reach a breakpoint together. cuda-gdb reports one of them, and lets the rest pass unseen when it resumes.
class WaitingWarps {
public:
    struct Hit {
        TrackedBreakpoint* entry = nullptr;
        WarpSlot slot;
        unsigned lane = 0;
    };

    WaitingWarps(engine::StopReader& reader, Supervisor& supervisor) : m_reader(reader), m_supervisor(supervisor) {}

    /// The selected warp has had its stop at the place where it is now.
    void markSelectedAsSeen();
    /// Starts afresh, as the whole GPU is about to run on.
    void forgetAll();
    /// Has conditions tested again, as they may come out differently.
    void forgetTests() { m_failedTests.clear(); }

    /// Tells whether a warp that is past a breakpoint's own address still counts as waiting there.
    using IsHeld = std::function<Result<bool>(const TrackedBreakpoint& entry, std::uint64_t pc)>;
    Result<std::optional<Hit>> next(BreakpointTable& table, link::LaunchFinder& launches, const IsHeld& isHeld);
    /// Whether a breakpoint's condition holds in the selected thread. One that cannot be evaluated fails the
    /// breakpoint. `hasPassed` tells that cuda-gdb has stopped for it, which on the GPU it also does when it cannot
    /// evaluate it.
    Result<bool> holdsInSelected(BreakpointTable& table, TrackedBreakpoint& entry, bool hasPassed);
    /// The first active lane in which cuda-gdb finds that the condition holds, or cannot evaluate it.
    Result<std::optional<unsigned>> firstMatch(const Warp& warp, const SplitCondition& condition);

private:
    struct Position {
        KernelId kernel{};
        BlockIdx block;
        int slot = 0;
        std::uint64_t pc = 0;

        auto operator<=>(const Position&) const = default;
    };

    engine::StopReader& m_reader;
    Supervisor& m_supervisor;
    std::set<Position> m_seen;
    std::set<std::pair<BreakpointId, Position>> m_failedTests;
};

} // namespace warpglass::breakpoints
