#pragma once

#include "session/BreakpointTable.h"
#include "session/ProbeHits.h"
#include "session/WatchTarget.h"

namespace warpglass::session {

/// Turns the breakpoints of kind `Write` into ranges of memory, and a watched store back into a stop.
class Watchpoints {
public:
    enum class Moment { Launch, Stop };
    /// What the modules so far can do for them.
    struct Coverage {
        std::string impossible; ///< Why none can be served in this run.
        bool anyWatches = false;
        std::string lack; ///< Why stores in some module are not seen.
    };

    Watchpoints(debugger::Debugger& debugger, BreakpointTable& table) : m_debugger(debugger), m_table(table) {}

    bool any() const;
    /// Whether one still needs a scope in which its expression holds.
    bool awaitsScope() const;
    /// Tries those in the selected thread and frame.
    Status resolve(Moment moment);
    /// Sets their statuses, and gives the ranges to watch.
    std::array<probes::WatchedRange, probes::mostWatchedRanges> update(const Coverage& coverage);

    /// Null when no watchpoint wants that store.
    Result<BreakpointTable::Entry*> ownerOf(const ProbeHits::Hit& hit);
    Result<Stop> stopFor(const BreakpointTable::Entry& entry, const ProbeHits::Hit& hit);

private:
    using Key = std::pair<BreakpointId, std::string>;

    static Key keyOf(const BreakpointTable::Entry& entry) { return {entry.wanted.id, entry.wanted.expression}; }
    bool isOpen(const BreakpointTable::Entry& entry) const;
    Result<WatchTarget> find(const std::string& expression, Moment moment);

    debugger::Debugger& m_debugger;
    BreakpointTable& m_table;
    std::map<Key, Result<WatchTarget>> m_targets;
};

} // namespace warpglass::session
