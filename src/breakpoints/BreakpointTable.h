#pragma once

#include "breakpoints/TrackedBreakpoint.h"
#include "engine/Debuggee.h"
#include "engine/Listener.h"

namespace warpglass::breakpoints {

/// Who counts the launches that a breakpoint may be limited to.
enum class LaunchCounter {
    Nobody, ///< The engine begins to announce them when a limit is set.
    EngineFromTheStart,
    Library,
};

/// The breakpoints of one run, and whether the engine has yet to be told of a change in them.
/// `BreakpointInstaller` tells it, and `BreakpointAssessor` reports what has become of each.
class BreakpointTable {
public:
    BreakpointTable(const engine::Debuggee& debuggee, engine::Listener& listener)
        : m_debuggee(debuggee), m_listener(listener) {}

    std::vector<TrackedBreakpoint>& entries() { return m_entries; }
    TrackedBreakpoint* find(BreakpointNumber number);
    TrackedBreakpoint* find(BreakpointId id);
    TrackedBreakpoint* findEnabled(BreakpointKind kind);

    /// One that keeps its id and its place also keeps all that is known of it.
    void setWanted(const std::vector<Breakpoint>& breakpoints);
    /// Takes the engine's new description of one of its breakpoints.
    void update(const Installed& installed);
    /// Counts a hit. False when the user asked to pass it.
    bool countHit(TrackedBreakpoint& entry);
    void failCondition(TrackedBreakpoint& entry, const std::string& why);
    /// True if that is a change.
    bool setParked(TrackedBreakpoint& entry, bool isParked);
    void setProbeState(TrackedBreakpoint& entry, ProbeState state);
    /// Has every status worked out again, as the rule for display GPUs may come out differently.
    void reassess();

    void noteProgramStarted() { m_hasProgramStarted = true; }
    bool hasProgramStarted() const { return m_hasProgramStarted; }
    void setLaunchCounter(LaunchCounter counter);
    LaunchCounter launchCounter() const { return m_counter; }

    void requestSync() { m_needsSync = true; }
    /// The same for a change that cannot wait for the program's next halt.
    void requestPromptSync();
    void requestHalt() { m_needsHalt = true; }
    bool needsSync() const { return m_needsSync; }
    bool takeSyncRequest() { return std::exchange(m_needsSync, false); }
    bool takeHaltRequest() { return std::exchange(m_needsHalt, false); }
    /// The engine's breakpoints for those that the user has removed.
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
