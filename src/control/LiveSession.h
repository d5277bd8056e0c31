#pragma once

#include "control/ChildProcesses.h"
#include "control/ProgramWatch.h"
#include "control/RunControl.h"
#include "inspect/StopInspector.h"

namespace warpglass::control {

/// Holds the state of one run of a program, and applies each of the engine's events to it.
class LiveSession {
public:
    struct Setup {
        RunParts::Setup run;
        SessionOrigin origin;
        /// Reports what the engine knows of a run that has ended, before its missed breakpoints are explained.
        std::function<void()> explainEnd;
    };

    LiveSession(engine::Debuggee& debuggee, engine::Listener& listener, std::unique_ptr<link::InjectedLibrary> library,
                steering::ModuleRebuilder::Tools tools, const Setup& setup);

    engine::State state() const { return m_state; }
    RunParts& parts() { return m_parts; }
    RunControl& control() { return m_control; }
    engine::Inspection& inspection() { return m_inspector; }
    const Launch& launch() const { return m_launch; }

    /// Installs the breakpoints and settings that must be in place when the engine starts the program.
    Status prepareStart();
    void noteRunning();
    /// Applies changes in the table now, or has the running program halt for them.
    Status applyBreakpoints();
    /// Enters the running or stopped state that an operation of `RunControl` has led to.
    Status follow(const RunControl::Outcome& outcome);
    Status followHalt(const Halt& halt);
    /// Handles all that the engine and the library have reported. Returns the ending once the run is over.
    std::optional<Ending> processEvents();

private:
    Status handle(const RunEvent& event);
    Status serveLibrary();
    void keepWatch();
    void noteRemark(const Remark& remark);
    void noteLaunch(const KernelLaunched& launch);
    void noteExit(int exitCode);
    void explainKill();
    void reportProgress();
    Result<bool> isAtBreakpoint(std::uint64_t pc);

    engine::Listener& m_listener;
    SessionOrigin m_origin;
    Launch m_launch;
    std::function<void()> m_explainEnd;
    RunParts m_parts;
    RunControl m_control{m_parts};
    inspect::StopInspector m_inspector;
    ChildProcesses m_children{m_listener};
    ProgramWatch m_program{m_parts.reader, m_listener};
    bool m_listsAnnouncedLaunches;
    engine::State m_state = engine::State::Loaded;
    std::optional<Ending> m_ending;
    StopReason m_stopReason = StopReason::Paused;
    bool m_isPauseIgnored = false;
    std::uint64_t m_announcedLaunches = 0;
    std::optional<std::chrono::steady_clock::time_point> m_hostHaltEnded;
};

/// Returns the finding for a run that the machine or the driver does not allow to be debugged.
Finding unavailableFinding(const std::string& message);

} // namespace warpglass::control
