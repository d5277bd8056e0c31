#pragma once

#include "base/Result.h"
#include "platform/FileDescriptor.h"

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace warpglass::platform {

struct Command {
    std::vector<std::string> arguments;     ///< The first is the program's path.
    std::map<std::string, std::string> env; ///< These variables are added to our own environment.
    std::string cwd;
    bool mayCleanUp = false; ///< If this process dies, the child gets SIGTERM instead of SIGKILL.

    // The rest applies only on Windows.
    std::string unquotedTail;  ///< It is added to the command line as it is, as cmd.exe has its own rules for quotes.
    int input = -1;            ///< A descriptor that the child reads in place of `Process::input`.
    bool printsAtOnce = false; ///< The child's C runtime takes its output for a terminal, and does not hold it back.
};

/// Returns the command by which the system's shell runs a text that the user has typed.
Command shellCommand(const std::string& text);

/// A child with pipes for its input and its merged outputs. It cannot outlive this object, nor this process.
class Process {
public:
    static Result<std::unique_ptr<Process>> start(const Command& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int id() const { return m_id; }
    int input() const { return m_input.number(); }
    int output() const { return m_output.number(); }

    void closeInput() { const auto closed = std::move(m_input); }
    /// It exists only on Linux, like `describeEnd`.
    void interrupt() const;
    /// Kills the child and the rest of its process group or job, and waits for the child.
    void kill();
    /// Also kills the child's orphans that have left its group but still hold the lifeline. It exists only on Linux.
    void killWithOrphans();
    bool hasEnded();
    bool waitForEnd(std::chrono::milliseconds timeout);
    /// Returns the exit status, or 128 + N after signal N.
    int exitCode() const;
    /// For a process that has ended, returns "exited with status 1" or "was ended by signal 9 (Killed)".
    std::string describeEnd() const;

private:
    struct Job;

    Process() = default;

    int m_id = 0;
    std::optional<int> m_status;
    FileDescriptor m_input;
    FileDescriptor m_output;
    FileDescriptor m_lifeline;  ///< Only Linux has it.
    int m_childsLifeline = -1;  ///< The number of the child's descriptor for the lifeline.
    std::shared_ptr<Job> m_job; ///< Only Windows has it.
};

/// Makes SIGTERM, SIGINT and SIGHUP set a flag in place of ending the process, and ignores SIGPIPE.
void catchTerminationSignals();
bool terminationRequested();

/// The value of one of our environment variables; empty when it is not set.
std::string environmentValue(const char* name);

// The rest exists only on Linux.

/// Returns the words as a null-terminated array of pointers for `exec`.
std::vector<char*> pointersTo(std::vector<std::string>& words);
/// Closes this process's copy of the pipe by which a `Process` and its group are killed when the agent dies.
void closeLifeline();
/// Converts a status from `wait` to the exit status that a shell would report.
int exitStatusOf(int status);

/// The number of a signal named like "SIGSEGV".
std::optional<int> signalNumber(std::string_view name);

} // namespace warpglass::platform
