#pragma once

#include "breakpoints/BreakpointTable.h"
#include "steering/ProbeHits.h"
#include "steering/WatchTarget.h"

namespace warpglass::steering {

using breakpoints::BreakpointTable;
using breakpoints::TrackedBreakpoint;

/// Turns the breakpoints of kind `Write` into ranges of memory, and a watched store back into a stop.
class Watchpoints {
public:
    enum class Moment { Launch, Stop };
    /// This says how well the modules that have loaded so far can watch stores.
    struct Coverage {
        std::string impossible; ///< This says why no watchpoint can work in this run.
        bool anyWatches = false;
        std::string lack; ///< This says why the stores of some module are not seen.
    };

    Watchpoints(engine::StopReader& reader, BreakpointTable& table) : m_reader(reader), m_table(table) {}

    bool any() const;
    /// Returns whether a watchpoint still waits for a scope in which its expression can be evaluated.
    bool awaitsScope() const;
    /// Tries to evaluate the waiting watchpoints in the selected thread and frame.
    Status resolve(Moment moment);
    /// Sets the watchpoints' statuses, and returns the ranges to watch.
    std::array<probes::WatchedRange, probes::mostWatchedRanges> update(const Coverage& coverage);

    /// Returns the watchpoint that a store has hit, or null.
    Result<TrackedBreakpoint*> ownerOf(const ProbeHits::Hit& hit);
    Result<Stop> stopFor(const TrackedBreakpoint& entry, const ProbeHits::Hit& hit);

private:
    using Key = std::pair<BreakpointId, std::string>;

    static Key keyOf(const TrackedBreakpoint& entry) { return {entry.wanted().id, entry.wanted().expression}; }
    bool isOpen(const TrackedBreakpoint& entry) const;
    Result<WatchTarget> find(const std::string& expression, Moment moment);

    engine::StopReader& m_reader;
    BreakpointTable& m_table;
    std::map<Key, Result<WatchTarget>> m_targets;
};

} // namespace warpglass::steering
