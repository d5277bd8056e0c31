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

    /// Records that the selected warp has been reported at its current place.
    void markSelectedAsSeen();
    /// Forgets all warps, because the whole GPU is about to resume.
    void forgetAll();
    /// Forgets the failed conditions, because they may now come out differently.
    void forgetTests() { m_failedTests.clear(); }

    /// Tells whether a warp that is past a breakpoint's own address still counts as waiting there.
    using IsHeld = std::function<Result<bool>(const TrackedBreakpoint& entry, std::uint64_t pc)>;
    Result<std::optional<Hit>> next(BreakpointTable& table, link::LaunchFinder& launches, const IsHeld& isHeld);
    /// Tests a breakpoint's condition in the selected thread, and fails the breakpoint if it cannot be evaluated.
    /// `hasPassed` says that cuda-gdb stopped for it. On the GPU, cuda-gdb also stops when it cannot evaluate it.
    Result<bool> holdsInSelected(BreakpointTable& table, TrackedBreakpoint& entry, bool hasPassed);
    /// Returns the first active lane in which the condition holds or cannot be evaluated.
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
