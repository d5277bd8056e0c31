#pragma once

#include "core/Launch.h"
#include "core/Progress.h"
#include "debugger/Breakpoints.h"
#include "debugger/CodeView.h"
#include "debugger/ConsoleSettings.h"
#include "debugger/DeviceData.h"
#include "debugger/Disassembler.h"
#include "debugger/Exceptions.h"
#include "debugger/Follower.h"
#include "debugger/GpuState.h"
#include "debugger/KernelNames.h"
#include "debugger/Lanes.h"
#include "debugger/LinkedModules.h"
#include "debugger/Memory.h"
#include "debugger/MemoryGuard.h"
#include "debugger/Modules.h"
#include "debugger/Places.h"
#include "debugger/Registers.h"
#include "debugger/Threads.h"
#include "debugger/Variables.h"
#include "os/EventLoop.h"

#include <chrono>

namespace warpglass::debugger {

/// One cuda-gdb process, behind typed operations.
class Debugger {
public:
    struct Setup {
        os::Path cudaGdb;
        os::Path scratch; ///< A private folder whose path needs no quoting.
        Launch launch;    ///< With no program when a dump is to be opened, or a process attached to.
        int processId = 0;
        DebugServer server;
    };

    struct ConsoleAnswer {
        bool succeeded = false;
        bool resumed = false;
        std::string text;
    };

    static Result<std::unique_ptr<Debugger>> start(os::EventLoop& loop, Supervisor& supervisor, Setup setup);
    Debugger(const Debugger&) = delete;
    Debugger& operator=(const Debugger&) = delete;
    ~Debugger();

    /// Starts the program, or for a cuda-gdbserver lets it go. That has no use for the terminal.
    Status run(const std::string& terminal);
    /// For a setup with a process: gives its first halt.
    Result<Halt> awaitAttach();
    /// For a setup with a server.
    Status connect();
    /// Leaves the program running, with no breakpoint in it. It goes through even when the session is abandoned.
    Status detach();
    /// The dump must have passed `binary::checkDump`.
    Result<Halt> openDump(const os::Path& dump);
    Status saveDump(const os::Path& destination);

    /// Call at each halt at a breakpoint, for those that were set to make up for the toolkit's faults.
    Status serveHooks(const Halt& halt) { return m_linked.repairAt(halt, m_inferior); }
    /// Has the program halt with `Cause::DriverNotice` if the driver signals cuda-gdb before anything else halts it.
    Status watchForDriverNotice();
    /// Ends that watch, if there is one, at the halt that followed it.
    Status endNoticeWatch(const Halt& halt);
    Status resume();
    Status step(StepKind kind);
    /// Returns at once; a `Halt` follows.
    void interrupt();

    /// Runs a command that the user typed. It may change anything, and may resume the program.
    Result<ConsoleAnswer> console(const std::string& command);
    Result<std::vector<std::string>> sourceFiles();

    /// As of the last event taken.
    bool isRunning() const { return m_running; }
    std::optional<Event> takeEvent();
    /// Whether the traffic with cuda-gdb is being recorded for a test, and a way to add to that recording.
    bool isRecording() const;
    void recordTraffic(Traffic kind, std::string_view bytes) const;
    /// Set once cuda-gdb has gone.
    std::optional<Error> loss();

    Breakpoints& breakpoints() { return m_breakpoints; }
    GpuState& gpu() { return m_gpu; }
    Threads& threads() { return m_threads; }
    Variables& variables() { return m_variables; }
    KernelNames& kernelNames() { return m_kernelNames; }
    Modules& modules() { return m_modules; }
    CodeView& code() { return m_code; }
    Lanes& lanes() { return m_lanes; }
    Memory& memory() { return m_memory; }
    Inferior& inferior() { return m_inferior; }
    MemoryGuard& guard() { return m_guard; }
    DeviceData& deviceData() { return m_deviceData; }
    Places& places() { return m_places; }
    Disassembler& disassembler() { return m_disassembler; }
    Registers& registers() { return m_registers; }
    Exceptions& exceptions() { return m_exceptions; }
    const Follower& follower() const { return m_follower; }

private:
    Debugger(std::unique_ptr<MiChannel> channel, Setup setup);
    Status move(const std::string& command);
    Result<Halt> awaitHalt();
    std::optional<Event> explainExit();
    Result<std::optional<Event>> follow(const mi::Value& stop);
    std::optional<Event> decodeStop(const mi::Value& results);
    std::optional<Event> decodeNotification(const std::string& name, const mi::Value& results);
    std::optional<Event> decodeText(const std::string& text);

    std::unique_ptr<MiChannel> m_channel;
    Setup m_setup;
    Inferior m_inferior;
    Breakpoints m_breakpoints;
    GpuState m_gpu;
    Threads m_threads;
    MemoryGuard m_guard;
    Modules m_modules{*m_channel};
    KernelNames m_kernelNames{*m_channel, m_modules};
    DeviceData m_deviceData{*m_channel, m_threads, m_modules, m_inferior, m_kernelNames};
    Variables m_variables{*m_channel, m_threads, m_guard, m_deviceData, m_kernelNames};
    Lanes m_lanes{*m_channel, m_threads, m_guard, m_kernelNames};
    ConsoleSettings m_consoleSettings;
    CodeView m_code{*m_channel, m_modules};
    Memory m_memory;
    LinkedModules m_linked;
    Places m_places{*m_channel, *this};
    Disassembler m_disassembler{*m_channel, m_modules};
    Registers m_registers{*m_channel, m_threads, m_modules};
    Exceptions m_exceptions{*m_channel, m_breakpoints, m_memory};
    Follower m_follower{*m_channel, m_setup.launch.follow, m_setup.scratch};
    bool m_running = false;
    bool m_watchesForNotice = false;
    bool m_runByConsole = false;
    bool m_exitUnexplained = false;
    std::string m_saidAtStart;
    std::string m_lastComplaint;
    std::string m_lastPythonException;
    std::string m_saidWhileRunning;
    std::optional<std::chrono::steady_clock::time_point> m_haltDue;
};

} // namespace warpglass::debugger
