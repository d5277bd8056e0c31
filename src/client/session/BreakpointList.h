#pragma once

#include "model/Breakpoint.h"

#include <QObject>
#include <functional>
#include <map>
#include <vector>

namespace warpglass::client {

/// The breakpoints that the user has set, each with the status that the debugger last reported for it.
class BreakpointList : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;

    const std::vector<Breakpoint>& all() const { return m_breakpoints; }
    const Breakpoint* find(BreakpointId id) const;
    /// Returns null until a debugger has reported on the breakpoint.
    const BreakpointStatus* status(BreakpointId id) const;

    BreakpointId add(Breakpoint breakpoint);
    void update(const Breakpoint& breakpoint);
    void remove(BreakpointId id);
    /// Removes the breakpoint if the list has its id, and otherwise adds it.
    void toggle(const Breakpoint& breakpoint);
    /// Replaces the whole list, and gives each breakpoint a new id.
    void reset(std::vector<Breakpoint> breakpoints);

    /// Moves each line breakpoint to where its line is after edits. `linesOf` returns no lines for an unreadable file.
    void followEdits(const std::function<QStringList(const std::string& file)>& linesOf);

    void setStatus(const BreakpointStatus& status);
    /// Drops the statuses that are in this state.
    void forget(BindState state);
    void takeDebuggerEdits(std::vector<Breakpoint> breakpoints);
    /// Between runs this is false, and the statuses are those that the last run left.
    bool isRunning() const { return m_running; }
    void beginRun();
    /// Drops the console's breakpoints, which only the ended debugger knew. Failures and hit counts stay to be read.
    void endRun();

signals:
    /// The user has changed the list. `changed` also covers statuses and the debugger's own edits.
    void edited();
    void changed();

private:
    std::vector<Breakpoint> m_breakpoints;
    std::map<BreakpointId, BreakpointStatus> m_statuses;
    int m_lastId = 0;
    bool m_running = false;
};

} // namespace warpglass::client
