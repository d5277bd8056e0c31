#pragma once

#include "breakpoints/TrackedBreakpoint.h"
#include "engine/Debuggee.h"
#include "engine/Listener.h"

namespace warpglass::breakpoints {

/// Who counts the launches that a breakpoint may be limited to.
enum class LaunchCounter {
    Nobody, ///< Counting has not begun. The engine starts to announce launches when a limit is set.
    EngineFromTheStart,
    Library,
};

/// Holds the breakpoints of one run, and remembers whether they have changed since the engine was updated.
/// `BreakpointInstaller` updates the engine, and `BreakpointAssessor` reports their statuses.
class BreakpointTable {
public:
    BreakpointTable(const engine::Debuggee& debuggee, engine::Listener& listener)
        : m_debuggee(debuggee), m_listener(listener) {}

    std::vector<TrackedBreakpoint>& entries() { return m_entries; }
    TrackedBreakpoint* find(BreakpointNumber number);
    TrackedBreakpoint* find(BreakpointId id);
    TrackedBreakpoint* findEnabled(BreakpointKind kind);

    /// Replaces the user's list. A breakpoint with the same id and place as before keeps its state and its hits.
    void setWanted(const std::vector<Breakpoint>& breakpoints);
    /// Takes the engine's new description of one of its breakpoints.
    void update(const EngineBreakpoint& installed);
    /// Counts a hit. Returns false while the breakpoint's hit count says to pass it.
    bool countHit(TrackedBreakpoint& entry);
    void failCondition(TrackedBreakpoint& entry, const std::string& why);
    /// Calls `TrackedBreakpoint::setParked`, and returns whether that changed anything.
    bool setParked(TrackedBreakpoint& entry, bool isParked);
    void setProbeState(TrackedBreakpoint& entry, ProbeState state);
    /// Has every status worked out again, as the rule for display GPUs may come out differently.
    void reassess();

    void noteProgramStarted() { m_hasProgramStarted = true; }
    bool hasProgramStarted() const { return m_hasProgramStarted; }
    void setLaunchCounter(LaunchCounter counter);
    LaunchCounter launchCounter() const { return m_counter; }

    void requestSync() { m_needsSync = true; }
    /// Also asks for a halt, for a change that cannot wait for the program's next one.
    void requestPromptSync();
    void requestHalt() { m_needsHalt = true; }
    bool needsSync() const { return m_needsSync; }
    bool takeSyncRequest() { return std::exchange(m_needsSync, false); }
    bool takeHaltRequest() { return std::exchange(m_needsHalt, false); }
    /// Returns the engine's numbers for the breakpoints that the user has removed.
    std::vector<BreakpointNumber> takeObsolete() { return std::exchange(m_obsolete, {}); }

private:
    const engine::Debuggee& m_debuggee;
    engine::Listener& m_listener;
    std::vector<TrackedBreakpoint> m_entries;
    std::vector<BreakpointNumber> m_obsolete;
    LaunchCounter m_counter = LaunchCounter::Nobody;
    bool m_hasProgramStarted = false;
    bool m_needsSync = false;
    bool m_needsHalt = false;
};

} // namespace warpglass::breakpoints
