#pragma once

#include "breakpoints/BreakpointTable.h"

namespace warpglass::breakpoints {

/// Decides whether the engine halts at launches and at failed calls, and announces launches. Both breakpoints and
/// Warpglass's own reports can ask for those.
class HaltSettings {
public:
    explicit HaltSettings(BreakpointTable& table) : m_table(table) {}

    /// Asks for a halt at each launch on behalf of probes. Returns whether that changed anything.
    bool wantLaunchHalts(bool wanted);
    /// Asks for halts at failed calls, to report them, and for announcements of launches, to list them.
    void wantReports(bool ofErrors, bool ofLaunches);
    void endErrorReports() { wantReports(false, m_forReports.announceLaunches); }
    /// Returns the settings that the engine should have from now on.
    StopSettings decide();

    /// While this is false, a halt at a kernel's entry can only come from the user's console command.
    bool everHaltedAtLaunches() const { return m_everHaltedAtLaunches; }
    /// While this is false, a halt at a failed call can only come from a breakpoint or the console.
    bool everReportedErrors() const { return m_everReportedErrors; }

private:
    BreakpointTable& m_table;
    StopSettings m_forReports;
    bool m_haltsLaunchesForProbes = false;
    bool m_everHaltedAtLaunches = false;
    bool m_everReportedErrors = false;
};

} // namespace warpglass::breakpoints
