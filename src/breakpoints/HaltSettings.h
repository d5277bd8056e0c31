#pragma once

#include "breakpoints/BreakpointTable.h"

namespace warpglass::breakpoints {

/// Decides whether the engine halts at launches and at failed calls, and announces launches. Both breakpoints and
/// Warpglass's own reports can ask for those.
class HaltSettings {
public:
    explicit HaltSettings(BreakpointTable& table) : m_table(table) {}

    /// Has each launch halt for the sake of probes. True if that is a change.
    bool wantLaunchHalts(bool wanted);
    /// For the reports of failed calls, and the list of launches.
    void wantReports(bool ofErrors, bool ofLaunches);
    void endErrorReports() { wantReports(false, m_forReports.announceLaunches); }
    /// Gives the settings for the engine to have from now on.
    StopSettings decide();

    /// False when only the user's own console command can have caused a halt at a kernel's entry.
    bool everHaltedAtLaunches() const { return m_everHaltedAtLaunches; }
    /// The same for a halt at a failed call.
    bool everReportedErrors() const { return m_everReportedErrors; }

private:
    BreakpointTable& m_table;
    StopSettings m_forReports;
    bool m_haltsLaunchesForProbes = false;
    bool m_everHaltedAtLaunches = false;
    bool m_everReportedErrors = false;
};

} // namespace warpglass::breakpoints
