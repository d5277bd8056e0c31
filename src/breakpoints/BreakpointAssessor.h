#pragma once

#include "breakpoints/BreakpointTable.h"
#include "breakpoints/CdpGuard.h"

namespace warpglass::breakpoints {

/// Works out each breakpoint's status from the engine's locations, and reports it.
class BreakpointAssessor {
public:
    BreakpointAssessor(engine::Debuggee& debuggee, BreakpointTable& table, CdpGuard& guard, engine::Listener& listener)
        : m_debuggee(debuggee), m_reader(debuggee.reader()), m_table(table), m_guard(guard), m_listener(listener) {}

    /// Reports the statuses that have changed. It works while the program runs.
    Status publish();
    /// Divides a breakpoint's locations between the engine and probes, and returns its status without reporting it.
    Result<BreakpointStatus> assess(TrackedBreakpoint& entry);
    /// Returns a breakpoint's locations, without the placeholders for code that has yet to load.
    Result<std::vector<CodeLocation>> realLocations(const TrackedBreakpoint& entry);
    /// Counts how often the rule for display GPUs has changed its verdict on a breakpoint.
    unsigned changedRulings() const { return m_changedRulings; }
    /// Has the agent test a condition that the engine could not, at any of these locations.
    Status takeOverCondition(TrackedBreakpoint& entry, const std::vector<CodeLocation>& locations);

private:
    Result<bool> takeBarred(TrackedBreakpoint& entry, std::vector<CodeLocation>& locations);
    Status takeProbed(TrackedBreakpoint& entry, std::vector<CodeLocation>& locations);
    Status judgeCondition(TrackedBreakpoint& entry, std::vector<CodeLocation>& locations);

    engine::Debuggee& m_debuggee;
    engine::StopReader& m_reader;
    BreakpointTable& m_table;
    CdpGuard& m_guard;
    engine::Listener& m_listener;
    unsigned m_changedRulings = 0;
};

} // namespace warpglass::breakpoints
