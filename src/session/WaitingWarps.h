#pragma once

#include "core/Expression.h"
#include "session/BreakpointTable.h"
#include "session/LaunchFinder.h"

#include <functional>
#include <set>

namespace warpglass::session {

/// Finds the warps that stand at a breakpoint and have not been reported.
///
/// Many warps reach a breakpoint together. cuda-gdb reports one of them, and lets the rest pass unseen when it resumes.
class WaitingWarps {
public:
    struct Hit {
        BreakpointTable::Entry* entry = nullptr;
        debugger::WarpSlot slot;
        unsigned lane = 0;
    };

    WaitingWarps(debugger::Debugger& debugger, Supervisor& supervisor)
        : m_debugger(debugger), m_supervisor(supervisor) {}

    /// The selected warp has had its stop at the place where it is now.
    void markSelectedAsSeen();
    /// Call when the whole GPU runs on.
    void forgetAll();
    /// Call when a condition may come out differently.
    void forgetTests() { m_failedTests.clear(); }

    /// Tells whether a warp that is past a breakpoint's own address still counts as waiting there.
    using IsHeld = std::function<Result<bool>(const BreakpointTable::Entry& entry, std::uint64_t pc)>;
    Result<std::optional<Hit>> next(BreakpointTable& table, LaunchFinder& launches, const IsHeld& isHeld);
    /// Whether a breakpoint's condition holds in the selected thread. One that cannot be evaluated fails the
    /// breakpoint. `hasPassed` tells that cuda-gdb has stopped for it, which on the GPU it also does when it cannot
    /// evaluate it.
    Result<bool> holdsInSelected(BreakpointTable& table, BreakpointTable::Entry& entry, bool hasPassed);
    /// The first active lane in which cuda-gdb finds that the condition holds, or cannot evaluate it.
    Result<std::optional<unsigned>> firstMatch(const debugger::Warp& warp, const SplitCondition& condition);

private:
    struct Position {
        KernelId kernel{};
        BlockIdx block;
        int slot = 0;
        std::uint64_t pc = 0;

        auto operator<=>(const Position&) const = default;
    };

    debugger::Debugger& m_debugger;
    Supervisor& m_supervisor;
    std::set<Position> m_seen;
    std::set<std::pair<BreakpointId, Position>> m_failedTests;
};

} // namespace warpglass::session
