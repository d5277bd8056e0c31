#pragma once

#include "inspect/FocusControl.h"
#include "steering/ProbeStops.h"

namespace warpglass::control {

using breakpoints::TrackedBreakpoint;

/// Decides which hits of breakpoints are stops for the user. It applies conditions, launch limits and hit counts, and
/// prints log points. Each search returns no stop when the program should resume.
class BreakpointHits {
public:
    using Found = Result<std::optional<Stop>>;

    BreakpointHits(const steering::ProbeSteering::Parts& parts, steering::ProbeStops& probes,
                   inspect::FocusControl& focus)
        : m_reader(parts.reader), m_listener(parts.listener), m_table(parts.table), m_halts(parts.halts),
          m_launches(parts.launches), m_probes(probes), m_focus(focus), m_waiting(parts.reader, parts.listener) {}

    Found atBreakpoint(const Halt& halt);
    Found atKernelEntry();
    Found atProbe(steering::ProbeStops::Among among);
    /// Searches the warps that wait at a probe or a breakpoint and have not been reported. Before each, it calls `sync`
    /// to apply what earlier hits have changed.
    Found inWaitingWarps(const std::function<Status()>& sync);

    /// Counts the probes that a step on the GPU has passed, and makes a watched write the reason of its stop.
    Status addPassedProbes(Stop& stop);
    /// Adds a warning to the description when the stop's launch cannot be told apart from its neighbours.
    Status addDoubtfulLaunch(Stop& stop);
    breakpoints::WaitingWarps& waiting() { return m_waiting; }

private:
    Result<bool> isHit(TrackedBreakpoint& entry, const Halt& halt);
    Result<bool> admits(TrackedBreakpoint& entry);
    Status log(const Breakpoint& breakpoint);

    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    breakpoints::BreakpointTable& m_table;
    breakpoints::HaltSettings& m_halts;
    link::LaunchFinder& m_launches;
    steering::ProbeStops& m_probes;
    inspect::FocusControl& m_focus;
    breakpoints::WaitingWarps m_waiting;
};

} // namespace warpglass::control
