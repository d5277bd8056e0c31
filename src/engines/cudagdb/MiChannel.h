#pragma once

#include "base/Progress.h"
#include "base/Result.h"
#include "engines/cudagdb/Traffic.h"
#include "engines/cudagdb/mi/Parser.h"
#include "model/Halt.h"
#include "platform/EventLoop.h"
#include "platform/Process.h"

#include <deque>
#include <set>

namespace warpglass::cudagdb {

struct Reply {
    bool succeeded = false;
    bool resumed = false;
    mi::Value results;
    std::string console; ///< What was printed for the user while the command ran.
    std::string log;     ///< Warnings, and the text of errors.

    const std::string& message() const { return results["msg"].text; }
};

using Commands = std::vector<std::string>;

/// Wraps one of cuda-gdb's own commands for MI.
std::string consoleCommand(std::string_view text);

/// Sends commands to a cuda-gdb process, and receives its records.
///
/// A call waits for its replies by turning the event loop. So replies are read while commands are still being written,
/// which a batch of thousands needs, and the program's output and the front end's cancellations keep flowing.
class MiChannel {
public:
    MiChannel(platform::EventLoop& loop, std::unique_ptr<platform::Process> process, Supervisor& supervisor);
    MiChannel(const MiChannel&) = delete;
    MiChannel& operator=(const MiChannel&) = delete;
    /// Gives cuda-gdb a moment to end the program and remove its files, then ends it by force.
    ~MiChannel();

    /// Runs one command. An `^error` reply becomes an error of kind `BadInput`.
    Result<Reply> run(const std::string& command);
    /// Sends the commands as one batch, so that nothing comes between them. An `^error` is returned as a failed reply.
    Result<std::vector<Reply>> runAll(const Commands& commands);
    /// Runs a command that came from the user, and so may reach a shell. Cancelling the work interrupts cuda-gdb.
    Result<Reply> runInterruptibly(const std::string& command);
    /// Sends a command whose reply does not matter.
    void post(const std::string& command);

    bool isRecording() const { return static_cast<bool>(m_recording); }
    /// Adds bytes to the recording of the traffic, if one is being made.
    void recordBytes(Traffic kind, std::string_view bytes) const;
    void signalInterrupt() { m_process->interrupt(); }

    /// Waits briefly for output from cuda-gdb.
    Status awaitRecord();
    /// Makes later calls keep waiting even if the session is abandoned, up to this much time in total.
    void keepWaitingFor(std::chrono::seconds time) { m_waitDeadline = std::chrono::steady_clock::now() + time; }
    std::optional<mi::Record> takeUnsolicited();
    /// Returns the reason once cuda-gdb has exited or crashed, and nothing while it is alive.
    std::optional<Error> fatalError();

private:
    Result<std::vector<Reply>> exchange(const Commands& commands, bool interruptible);
    std::optional<Error> reasonToStopWaiting();
    std::uint64_t send(const Commands& commands);
    void receive(const std::string& line);
    void record(std::string_view direction, std::string_view line) const;
    void recordModuleIn(std::string_view line);

    platform::EventLoop& m_loop;
    Supervisor& m_supervisor;
    std::unique_ptr<platform::Process> m_process;
    mi::LineSplitter m_splitter;
    platform::Stream m_stream;
    platform::FileDescriptor m_recording;
    std::set<std::size_t> m_recordedModules; ///< The hashes of the modules that are in the recording.
    std::chrono::steady_clock::time_point m_started = std::chrono::steady_clock::now();
    std::chrono::steady_clock::time_point m_lastOutputTime = m_started;

    std::optional<std::chrono::steady_clock::time_point> m_waitDeadline;
    std::uint64_t m_nextToken = 1;
    std::uint64_t m_firstAwaited = 0;
    std::size_t m_awaited = 0;
    std::vector<Reply> m_replies;
    Reply m_partialReply;
    std::deque<mi::Record> m_unsolicited;
    std::string m_lastMessage;
    std::optional<Error> m_fatalError;
};

} // namespace warpglass::cudagdb
