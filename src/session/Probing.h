#pragma once

#include "session/LaunchFinder.h"
#include "session/ModuleShop.h"
#include "session/WaitingWarps.h"
#include "session/Watchpoints.h"

namespace warpglass::session {

/// Decides which breakpoints are served by probes, and tells what their halts mean. See docs/probes.md.
class Probing {
public:
    struct Setup {
        bool isOn = false;
        std::string whyOff; ///< Empty when the user has switched them off, or nothing is run.
        std::optional<CaptureRequest> capture;
    };

    struct Parts {
        debugger::Debugger& debugger;
        BreakpointTable& table;
        Listener& listener;
        ModuleShop& shop;
        LaunchFinder& launches;
        InjectedLibrary* library; ///< Null in a session that has none.
    };

    /// A hit that is for the user.
    struct Hit {
        BreakpointTable::Entry* entry = nullptr;
        debugger::WarpSlot slot;
        unsigned lane = 0;
        std::optional<Stop> write; ///< For a watchpoint.
        bool isArrival = false;    ///< In the block that `aimAt` named.
    };

    Probing(const Parts& parts, Setup setup);

    /// Call before the program starts.
    Status watch();
    /// Applies what is wanted, to the probes and to cuda-gdb. The program must not be running.
    Status sync();
    /// Serves what the injected library asks for. True when the program must halt before it can be answered, which the
    /// next `sync` at that halt then does.
    Result<bool> serveLibrary();
    /// Call first at each halt.
    Status noteHalt(const debugger::Halt& halt);
    /// Call when the user is about to see a stop, and when breakpoints change at one.
    Status noteStop();
    /// Call when the program has ended, before its missed breakpoints are explained.
    void noteLaunchCounts();
    void noteExit();
    bool takeHaltWish() { return m_capture && m_capture->takeHaltWish(); }
    Status finishCapture();

    /// Whether a halt at a trap is a probe's.
    Result<bool> isOurs(const debugger::Halt& halt);
    /// Whether a warp that stands there has been stopped by a probe.
    Result<bool> holdsWarpsAt(std::uint64_t pc);

    enum class Among { SelectedWarp, AllWarps };
    Result<std::optional<Hit>> nextHit(Among among, WaitingWarps& tester);
    /// Call when the whole GPU is about to run on.
    void noteResume();
    /// Whether a warp waits in a probe that has handed its breakpoint back to cuda-gdb, which it has passed already.
    Result<bool> isLeftInProbe(const BreakpointTable::Entry& entry, std::uint64_t pc);
    /// Call before a step on the GPU, and `passedInStep` at its end. Until `endSteps`, cuda-gdb backs the probes up.
    Status beginStep();
    void endSteps() { m_isStepping = false; }
    /// cuda-gdb has stopped the selected warp just before that breakpoint's probe, which must not report it again.
    Status noteEarlyHit(const BreakpointTable::Entry& entry);
    Result<std::vector<Hit>> passedInStep(WaitingWarps& tester);
    /// At a GPU fault: the finding, if it is a probe's own.
    Result<std::optional<Finding>> ownFault(const debugger::Halt& halt);
    /// Call when the driver has told the program of a GPU fault, which cuda-gdb does not always stop at.
    void noteReportedFault(const std::string& fault);

    /// Until the next stop, only these threads stop, at the place of that breakpoint or else of another with a probe.
    Status aimAt(const ThreadFilter& threads, std::optional<BreakpointId> preferred);

private:
    struct Wish;
    struct Aim {
        BreakpointId breakpoint{};
        ThreadFilter threads;
    };
    struct Server {
        BreakpointId breakpoint{};
        ProbedModule* module = nullptr;
        const ProbedModule::Slot* slot = nullptr;
    };

    Result<std::vector<Wish>> wishes();
    Result<probes::Place> placeOf(const std::string& file, int line);
    Result<ModuleShop::Orders> ordersFor(CaptureRun* capture);
    std::string whyOff() const;
    Status serve(const inject::Message& request);
    Status serveLoad(const inject::ModuleOffered& offer);
    /// Answers at once unless `steer` has found something to change that only a halted program allows.
    Status answerOnceSteered(const std::function<Result<inject::Answer>()>& answer);
    Status takeLastLook();
    void noteLibraryLost();
    /// Whether a breakpoint at that place is to be off, because no launch with that number can reach it now.
    bool waitsForLaunch(std::optional<unsigned> limit, const std::optional<probes::Place>& place);
    Status steerLaunchLimits(const std::vector<Wish>& all);
    void noteReached();
    Status steer();
    static void assignSlots(ModuleShop::Module& module, const std::vector<Wish>& all);
    std::string controlFor(const ProbedModule::Slot& slot, const Wish* wish) const;
    BreakpointTable::ProbeState stateOf(const Wish& wish);
    void steerWatchpoints();
    Result<std::optional<Hit>> accept(const ProbeHits::Hit& hit, WaitingWarps& tester);

    debugger::Debugger& m_debugger;
    BreakpointTable& m_table;
    Listener& m_listener;
    Setup m_setup;
    ModuleShop& m_shop;
    LaunchFinder& m_launches;
    InjectedLibrary* m_library;
    ProbeHits m_hits;
    Watchpoints m_watchpoints;
    std::optional<CaptureRun> m_capture;
    std::optional<Aim> m_aim;
    std::vector<Server> m_servers; ///< As they were when the GPU last ran.
    std::map<std::string, std::string> m_sourceNames;
    std::set<std::tuple<KernelId, BlockIdx, unsigned, BreakpointId>> m_earlyHits; ///< With the warp's index.
    std::optional<inject::Answer> m_heldAnswer;                                   ///< Until the program has halted.
    bool m_isLastLookDue = false;
    bool m_needsHalt = false; ///< Steering has changed something that cuda-gdb has to be told.
    std::uint32_t m_stepRound = 0;
    bool m_isStepping = false;
    bool m_faultIsKnown = false;
    bool m_offeredRestart = false;
};

} // namespace warpglass::session
