#pragma once

#include "breakpoints/BreakpointTable.h"
#include "breakpoints/CdpGuard.h"

namespace warpglass::breakpoints {

/// Works out from the engine's locations what has become of each breakpoint, and reports that.
class BreakpointAssessor {
public:
    BreakpointAssessor(engine::Debuggee& debuggee, BreakpointTable& table, CdpGuard& guard, engine::Listener& listener)
        : m_debuggee(debuggee), m_reader(debuggee.reader()), m_table(table), m_guard(guard), m_listener(listener) {}

    /// Reports the statuses that have changed. It works while the program runs.
    Status publish();
    /// Sorts a breakpoint's locations, and gives its status without reporting it.
    Result<BreakpointStatus> assess(TrackedBreakpoint& entry);
    /// Leaves out those that only stand in for code that is yet to load.
    Result<std::vector<CodeLocation>> realLocations(const TrackedBreakpoint& entry);
    /// How often the rule for display GPUs has come out differently for a breakpoint.
    unsigned changedRulings() const { return m_changedRulings; }

private:
    Result<bool> takeBarred(TrackedBreakpoint& entry, std::vector<CodeLocation>& locations);
    Status takeProbed(TrackedBreakpoint& entry, std::vector<CodeLocation>& locations);
    Status judgeCondition(TrackedBreakpoint& entry, const std::vector<CodeLocation>& locations);

    engine::Debuggee& m_debuggee;
    engine::StopReader& m_reader;
    BreakpointTable& m_table;
    CdpGuard& m_guard;
    engine::Listener& m_listener;
    unsigned m_changedRulings = 0;
};

} // namespace warpglass::breakpoints
