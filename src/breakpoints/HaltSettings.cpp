#include "breakpoints/HaltSettings.h"

namespace warpglass::breakpoints {

bool HaltSettings::wantLaunchHalts(bool wanted) {
    const bool changes = std::exchange(m_haltsLaunchesForProbes, wanted) != wanted;
    if (changes)
        m_table.requestSync();
    return changes;
}

void HaltSettings::wantReports(bool ofErrors, bool ofLaunches) {
    const StopSettings wanted{.atApiError = ofErrors, .announceLaunches = ofLaunches};
    m_everReportedErrors |= ofErrors;
    if (std::exchange(m_forReports, wanted) != wanted)
        m_table.requestSync();
}

StopSettings HaltSettings::decide() {
    const auto counter = m_table.launchCounter();
    StopSettings settings{m_haltsLaunchesForProbes, m_forReports.atApiError,
                          counter == LaunchCounter::EngineFromTheStart || m_forReports.announceLaunches};
    for (const auto& entry : m_table.entries()) {
        settings.announceLaunches |= entry.wanted().launch && counter != LaunchCounter::Library;
        settings.atKernelEntry |= entry.isArmed() && entry.wanted().kind == BreakpointKind::EveryLaunch;
        settings.atApiError |= entry.isArmed() && entry.wanted().kind == BreakpointKind::ApiError;
    }
    m_everHaltedAtLaunches |= settings.atKernelEntry;
    if (!m_table.hasProgramStarted() && counter == LaunchCounter::Nobody && settings.announceLaunches)
        m_table.setLaunchCounter(LaunchCounter::EngineFromTheStart);
    return settings;
}

} // namespace warpglass::breakpoints
