#pragma once

#include "model/Breakpoint.h"

#include <QObject>
#include <functional>
#include <map>
#include <vector>

namespace warpglass::client {

/// The breakpoints that the user wants, and beside each what the debugger last said of it.
class BreakpointList : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;

    const std::vector<Breakpoint>& all() const { return m_breakpoints; }
    const Breakpoint* find(BreakpointId id) const;
    /// Nothing until a debugger has seen the breakpoint.
    const BreakpointStatus* status(BreakpointId id) const;

    BreakpointId add(Breakpoint breakpoint);
    void update(const Breakpoint& breakpoint);
    void remove(BreakpointId id);
    /// Removes it if it is listed, and otherwise adds it.
    void toggle(const Breakpoint& breakpoint);
    /// Gives them new ids.
    void reset(std::vector<Breakpoint> breakpoints);

    /// Moves each to where its line is now. `linesOf` gives nothing for a file that cannot be read.
    void followEdits(const std::function<QStringList(const std::string& file)>& linesOf);

    void setStatus(const BreakpointStatus& status);
    /// Drops the statuses that are in this state.
    void forget(BindState state);
    void takeDebuggerEdits(std::vector<Breakpoint> breakpoints);
    /// While false, the statuses are those that the last run left.
    bool isRunning() const { return m_running; }
    void beginRun();
    /// Drops what meant something only to the debugger that has gone. Failures and hit counts stay to be read.
    void endRun();

signals:
    /// The user changed what is wanted.
    void edited();
    void changed();

private:
    std::vector<Breakpoint> m_breakpoints;
    std::map<BreakpointId, BreakpointStatus> m_statuses;
    int m_lastId = 0;
    bool m_running = false;
};

} // namespace warpglass::client
