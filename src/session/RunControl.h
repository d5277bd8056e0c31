#pragma once

#include "session/ApiErrors.h"
#include "session/FocusControl.h"
#include "session/Grids.h"
#include "session/Hangs.h"
#include "session/LedgerEvidence.h"
#include "session/Probing.h"
#include "session/WaitingWarps.h"

namespace warpglass::session {

/// Sets the program in motion, and decides which of cuda-gdb's halts are stops for the user.
/// An operation or halt that yields no `Stop` has left the program running.
class RunControl {
public:
    using Outcome = Result<std::optional<Stop>>;

    struct Parts {
        debugger::Debugger& debugger;
        BreakpointTable& breakpoints;
        CdpGuard& guard;
        Grids& grids;
        FocusControl& focus;
        Probing& probing;
        ApiErrors& apiErrors;
        Hangs& hangs;
        LaunchFinder& launches;
        LedgerEvidence& ledger;
        Listener& listener;
    };

    explicit RunControl(const Parts& parts)
        : m_debugger(parts.debugger), m_breakpoints(parts.breakpoints), m_guard(parts.guard), m_grids(parts.grids),
          m_focus(parts.focus), m_probing(parts.probing), m_apiErrors(parts.apiErrors), m_hangs(parts.hangs),
          m_launches(parts.launches), m_ledger(parts.ledger), m_listener(parts.listener),
          m_waiting(parts.debugger, parts.listener) {}

    /// Goes to the next warp that waits at a breakpoint; when there is none, resumes.
    Outcome proceed();
    /// Resumes, passing over the warps that wait at breakpoints.
    Outcome resumeAll();
    Outcome step(StepKind kind);
    Outcome runTo(const std::string& file, int line);
    /// Runs on to a block that has not started yet, and to one thread of it if that is given.
    Outcome runToBlock(const BlockIdx& block, const std::optional<ThreadIdx>& thread);
    /// Call when a console command has resumed the program.
    void noteConsoleMotion() { m_motion = Following{}; }

    /// Call for a stop that no `Outcome` has given.
    Status endMotion();

    void pause();
    /// Halts the running program for a moment, unseen by the user. Changed breakpoints are applied at every halt.
    void interruptBriefly();
    /// The same in any motion, for a program that cannot go on until it has halted.
    void interruptAtOnce();
    /// Call when variables or breakpoints have changed.
    void forgetTests() { m_waiting.forgetTests(); }

    void countLaunch(const debugger::KernelLaunched& launch);
    /// Call regularly while the program runs.
    void keepWatch();
    Outcome handle(const debugger::Halt& halt);

private:
    static inline const std::optional<Stop> stillRunning;

    struct Continuing {};
    struct Following {};
    struct Stepping {
        StepKind kind = StepKind::Over;
        debugger::Selection from;
        std::vector<debugger::Warp> block;
        int depth = 0;          ///< Of the frame in which the step is to go on, or for a step out, to end.
        bool returning = false; ///< On the way back to that frame.
        bool followsException =
            false; ///< An exception has left the stepped line, and the step ends where it is caught.
    };
    struct RunningTo {
        debugger::BreakpointNumber number{};
        int line = 0;
        std::optional<debugger::GpuSeat> seat;
    };

    Outcome resume();
    Outcome resumeStep(Stepping& stepping);
    Outcome carryOn();
    Outcome advance();

    Outcome dispatch(const debugger::Halt& halt);
    Result<std::optional<debugger::Halt>> faultBehind(const debugger::Halt& halt);
    Outcome onBreakpoint(const debugger::Halt& halt);
    Outcome onKernelEntry();
    Outcome onTrap(const debugger::Halt& halt);
    Outcome onApiError(const debugger::Halt& halt);
    Outcome onPause();
    Outcome onFault(const debugger::Halt& halt);
    Outcome onCatch(Stepping& stepping);
    Outcome onAbort(const debugger::Halt& halt);
    Outcome stopAtProbe(Probing::Among among);
    Status notePassedProbes(Stop& stop);
    Outcome onCursor(const RunningTo& motion, bool hit);
    Outcome onArrival(const debugger::Halt& halt);
    Outcome stopUnasked(const debugger::Halt& halt);
    Outcome stopWith(Stop stop);
    Status noteDoubtfulLaunch(Stop& stop);
    Result<bool> isBarred(const debugger::Halt& halt);
    Result<bool> isHit(BreakpointTable::Entry& entry, const debugger::Halt& halt);
    Result<bool> admits(BreakpointTable::Entry& entry);
    Status log(const Breakpoint& breakpoint);

    debugger::Debugger& m_debugger;
    BreakpointTable& m_breakpoints;
    CdpGuard& m_guard;
    Grids& m_grids;
    FocusControl& m_focus;
    Probing& m_probing;
    ApiErrors& m_apiErrors;
    Hangs& m_hangs;
    LaunchFinder& m_launches;
    LedgerEvidence& m_ledger;
    Listener& m_listener;
    WaitingWarps m_waiting;
    std::variant<Continuing, Following, Stepping, RunningTo> m_motion;
    static constexpr std::chrono::seconds firstPatience{2};
    std::chrono::seconds m_patience = firstPatience;
    std::optional<std::chrono::steady_clock::time_point> m_quietSince; ///< Set once launches are being announced.
    std::optional<std::chrono::steady_clock::time_point> m_nextLookDue;
    std::optional<debugger::Halt>
        m_overtakenHalt; ///< A fault was reported in its place, and it is still to be handled.
    std::optional<BreakpointId> m_lastHit;
    bool m_mayHideFault = false; ///< At this halt cuda-gdb lists no kernel, though one may be running.
    bool m_pauseWanted = false;
    bool m_interruptSent = false;
    bool m_interruptMayLinger = false;
};

} // namespace warpglass::session
