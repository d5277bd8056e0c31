#pragma once

#include "core/Launch.h"
#include "os/TemporaryFolder.h"
#include "os/Terminal.h"
#include "session/ChildProcesses.h"
#include "session/Inspection.h"
#include "session/MemoryReader.h"
#include "session/RunControl.h"

namespace warpglass::session {

enum class State { Loaded, Running, Stopped, Ended };

/// One run of a program, or one opened dump, from cuda-gdb's start to its end.
class Session {
public:
    struct Context {
        os::EventLoop& loop;
        Listener& listener;
        std::function<Result<os::Path>()> findCudaGdb;
    };

    struct Setup {
        Launch launch;
        CdpGuard::Setup guard;
        int processId = 0;
        DebugServer server;
        Probing::Setup probing;
        bool listsLaunches = false;
        std::string_view library; ///< The bytes of the injected library. With none, the program runs without it.
    };

    /// The launch must have passed `checkLaunch`. Nothing runs until `start`.
    static Result<std::unique_ptr<Session>> load(const Context& context, Setup setup, os::Terminal::Echo echo);
    static Result<std::unique_ptr<Session>> attach(const Context& context, Setup setup);
    static Result<std::unique_ptr<Session>> openDump(const Context& context, const std::string& path);

    State state() const { return m_state; }
    bool isLive() const { return m_engine && m_origin != Origin::Dump; }
    /// Handles all that cuda-gdb has reported since the last call.
    void processEvents();
    /// Ends a program that it has started, and detaches from one that it has not.
    void end(Ending ending);

    Status setBreakpoints(const std::vector<Breakpoint>& breakpoints);
    /// Brings back the breakpoints that the rule for display GPUs has disabled.
    Status debugAnyway();
    /// Brings them back if their GPU no longer drives a display.
    Status recheckDisplays();
    Status start();
    Status proceed();
    Status resumeAll();
    Status step(StepKind kind);
    Status runTo(const std::string& file, int line);
    Status pause();

    Result<Focus> moveFocus(const FocusTarget& target);
    Result<Focus> moveFocus(Direction direction);
    Result<Snapshot> snapshot(const SnapshotRequest& request);
    Status lanes(const LanesRequest& request, const RowSink& sink);
    Result<MemoryRead> readMemory(const MemoryRequest& request, const ByteSink& sink);
    Status writeMemory(MemorySpace space, std::uint64_t address, std::string_view bytes);
    Status assign(const std::string& expression, const std::string& value);
    /// Sends the run's capture as far as it has come.
    Status finishCapture();
    Status saveDump(const std::string& path);
    Result<std::vector<std::string>> sourceFiles();

    struct ConsoleResult {
        debugger::Debugger::ConsoleAnswer answer;
        std::optional<Focus> focus; ///< Absent when the command resumed or ended the program.
    };
    Result<ConsoleResult> console(const std::string& command);

    Status type(std::string_view text, bool endOfInput);

private:
    /// Everything that lives only as long as cuda-gdb does.
    struct Engine {
        struct Started {
            std::unique_ptr<debugger::Debugger> debugger;
            std::unique_ptr<link::LibraryLink> link;
            ModuleShop::Tools tools;
        };

        Engine(Started started, Listener& listener, Setup setup, bool isLive);

        std::unique_ptr<debugger::Debugger> debugger;
        std::unique_ptr<InjectedLibrary> library; ///< Only for a program that we launch.
        LaunchFinder launches;
        CdpGuard guard;
        Grids grids;
        BreakpointTable breakpoints;
        FocusControl focus;
        ModuleShop modules;
        LedgerEvidence ledger;
        Probing probing;
        ApiErrors apiErrors;
        Hangs hangs;
        RunControl run;
        ChildProcesses children;
        Launch launch;
        bool listsLaunches;
    };

    enum class Origin { Launched, Attached, Served, Dump };

    Session(Listener& listener, Origin origin) : m_listener(listener), m_origin(origin) {}
    static Result<std::unique_ptr<Session>> create(Listener& listener, Origin origin);
    Status startDebugger(const Context& context, Setup setup);
    Status applyBreakpoints();
    Status runOwnCommands();
    Result<WarpMap> warpMap();
    Status requireStopped() const;
    Status requireLiveStop() const;
    Status follow(const RunControl::Outcome& outcome);
    Status followHalt(const debugger::Halt& halt);
    Status handle(const debugger::Event& event);
    Status serveLibrary();
    void noteExit(int exitCode);
    void explainKill();
    void reportUnavailable(const std::string& message);
    void noteRunning();
    void noteLaunch(const debugger::KernelLaunched& launch);
    /// Host code records nothing of its sources, so the time of the file that holds it has to serve.
    void dateHostSource(const Focus& focus);
    void noticeRebuild();
    void reportProgress();

    Listener& m_listener;
    Origin m_origin;
    State m_state = State::Loaded;
    bool m_pauseIgnored = false;
    StopReason m_stopReason = StopReason::Paused;
    std::optional<debugger::WarpSlot> m_faulted;
    std::uint64_t m_programTime = 0; ///< Until the program's file has been seen to change.
    std::uint64_t m_launches = 0;
    std::optional<std::chrono::steady_clock::time_point> m_hostHaltEnded;
    std::set<std::string> m_datedSources;
    std::unique_ptr<os::TemporaryFolder> m_scratch;
    std::unique_ptr<os::Terminal> m_terminal; ///< Only for a program that we launch.
    std::unique_ptr<Engine> m_engine;
};

} // namespace warpglass::session
