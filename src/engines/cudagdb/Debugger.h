#pragma once

#include "engines/cudagdb/Exceptions.h"
#include "engines/cudagdb/Follower.h"
#include "engines/cudagdb/GdbBreakpoints.h"
#include "engines/cudagdb/GdbConsole.h"
#include "engines/cudagdb/GdbDumps.h"
#include "engines/cudagdb/HiddenFaults.h"
#include "engines/cudagdb/LinkedModules.h"
#include "engines/cudagdb/MiChannel.h"
#include "engines/cudagdb/StandIns.h"
#include "model/Launch.h"
#include "model/SessionOrigin.h"

#include <chrono>

namespace warpglass::cudagdb {

/// One cuda-gdb process, and the program or dump that it is debugging.
class Debugger final : public engine::Debuggee {
public:
    struct Setup {
        platform::Path cudaGdb;
        platform::Path scratch; ///< A private folder whose path needs no quoting.
        Launch launch;          ///< It names no program when a dump is to be opened, or a process attached to.
        SessionOrigin origin;
    };

    static Result<std::unique_ptr<Debugger>> start(platform::EventLoop& loop, Supervisor& supervisor, Setup setup);
    ~Debugger() override;

    /// Starts the program on the terminal. A program under cuda-gdbserver is only resumed, and `terminal` is unused.
    Status run(const std::string& terminal);
    /// Waits for the first halt of a process that was attached to.
    Result<Halt> awaitAttach();
    /// Connects to the cuda-gdbserver.
    Status connect();
    /// Removes all breakpoints and leaves the program running. This completes even when the session is abandoned.
    Status detach();
    /// Runs a command that the user typed. It may change anything, and may resume the program.
    Result<GdbConsole::Answer> console(const std::string& command);
    GdbDumps dumps() { return {*m_channel, m_reader.threads(), m_guard, m_setup.scratch}; }
    /// Explains why the launcher's child that was to be followed never started. It is empty in all other cases.
    std::string whyChildNotFound() const { return m_follower.whyNotFound(); }
    /// The channel is exposed so that the injected library's messages can be added to its recording for tests.
    const MiChannel& channel() const { return *m_channel; }

    GdbReader& reader() override { return m_reader; }
    engine::Breakpoints& breakpoints() override { return m_breakpoints; }
    engine::HostExceptions& exceptions() override { return m_exceptions; }
    Status resume() override;
    Status step(StepKind kind) override;
    void interrupt() override;
    std::optional<RunEvent> takeEvent() override;
    Result<std::optional<Halt>> examine(const Halt& halt, bool hasUnfinishedLaunch) override;
    bool isRunning() const override { return m_running; }
    int processId() const override { return m_inferior.id(); }
    bool wasKilled() override { return m_inferior.wasKilled(); }
    std::optional<Error> fatalError() override { return m_channel->fatalError(); }
    Result<std::vector<std::string>> sourceFiles() override;
    Result<bool> isStandIn(const CodeLocation& location, int askedLine) override {
        return m_standIns.isStandIn(location, askedLine);
    }
    Result<bool> isBeyondEngine(const CodeLocation& location, const std::string& condition) override {
        return m_reader.isBeyondEngine(location, condition);
    }
    Result<std::string> objectionToCondition(const CodeLocation& location, const std::string& condition) override {
        return m_reader.objectionToCondition(location, condition);
    }

private:
    Debugger(std::unique_ptr<MiChannel> channel, Setup setup);
    Status move(const std::string& command);
    Result<Halt> awaitHalt();
    std::optional<RunEvent> explainExit();
    Result<std::optional<RunEvent>> follow(const mi::Value& stop);
    std::optional<RunEvent> decodeStop(const mi::Value& results);
    std::optional<RunEvent> decodeNotification(const std::string& name, const mi::Value& results);
    std::optional<RunEvent> decodeText(const std::string& text);

    std::unique_ptr<MiChannel> m_channel;
    Setup m_setup;
    Inferior m_inferior;
    MemoryGuard m_guard{*m_channel, m_inferior};
    GdbReader m_reader{*m_channel, m_inferior, m_guard, m_setup.scratch};
    StandIns m_standIns{*m_channel, m_inferior};
    GdbBreakpoints m_breakpoints{*m_channel, m_standIns};
    LinkedModules m_linked{m_breakpoints, m_reader.memory()};
    Exceptions m_exceptions{*m_channel, m_breakpoints, m_reader.memory()};
    HiddenFaults m_hiddenFaults{*m_channel, m_reader, m_inferior};
    GdbConsole m_console{*m_channel, m_reader, m_guard};
    Follower m_follower{*m_channel, m_setup.launch.follow, m_setup.scratch};
    bool m_isAttached = std::holds_alternative<origin::Attached>(m_setup.origin);
    bool m_running = false;
    bool m_runByConsole = false;
    bool m_exitUnexplained = false;
    std::string m_startupLog;
    std::string m_lastFatalMessage;
    std::string m_lastPythonException;
    std::string m_warningsBeforeStop;
    std::optional<std::chrono::steady_clock::time_point> m_interruptDeadline;
};

} // namespace warpglass::cudagdb
