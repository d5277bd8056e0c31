#include "platform/Process.h"

#include "base/Text.h"
#include "platform/ProcessTable.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warpglass::platform {
namespace {

volatile std::sig_atomic_t terminationSignalled = 0;

/// The descriptors that our caller gave us. They are passed on, as the user may mean them for the program.
const std::set<int> inheritedDescriptors = openDescriptors();

/// Libraries such as `std::ifstream` open files without `O_CLOEXEC`.
void closeOwnDescriptorsOnExec() {
    for (const int number : openDescriptors()) {
        if (number > STDERR_FILENO && !inheritedDescriptors.contains(number))
            ::fcntl(number, F_SETFD, FD_CLOEXEC);
    }
}

/// Makes the kernel kill the child's whole process group when the pipe's write end closes. The parent-death signal
/// reaches only the child, so a process that cuda-gdb has just forked would otherwise stay stopped forever.
void holdLifeline(int readEnd) {
    ::fcntl(readEnd, F_SETFD, 0);
    ::fcntl(readEnd, F_SETOWN, -::getpid());
    ::fcntl(readEnd, F_SETSIG, SIGKILL);
    ::fcntl(readEnd, F_SETFL, O_ASYNC);
}

/// Runs in the forked child, and returns only on failure. The agent's only other thread just writes, so any function is
/// safe to call here.
void executeCommand(const Command& command, int input, int output, int lifeline) {
    ::prctl(PR_SET_PDEATHSIG, command.mayCleanUp ? SIGTERM : SIGKILL);
    ::setsid();
    closeOwnDescriptorsOnExec();
    if (!command.mayCleanUp)
        holdLifeline(lifeline);
    std::signal(SIGPIPE, command.mayCleanUp ? SIG_IGN : SIG_DFL);
    std::signal(SIGTTIN, SIG_DFL);
    ::dup2(input, STDIN_FILENO);
    ::dup2(output, STDOUT_FILENO);
    ::dup2(output, STDERR_FILENO);
    if (!command.cwd.empty() && ::chdir(command.cwd.c_str()) != 0)
        return;
    for (const auto& [name, value] : command.env)
        ::setenv(name.c_str(), value.c_str(), 1);
    auto arguments = command.arguments;
    ::execv(command.arguments.front().c_str(), pointersTo(arguments).data());
}

} // namespace

std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

void closeLifeline() {
    for (const int number : openDescriptors()) {
        if (::fcntl(number, F_GETSIG) == SIGKILL)
            ::close(number);
    }
}

int exitStatusOf(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Command shellCommand(const std::string& text) {
    return {.arguments = {"/bin/sh", "-c", text}};
}

Result<std::unique_ptr<Process>> Process::start(const Command& command) {
    WG_TRY(input, openPipe());
    WG_TRY(output, openPipe());
    WG_TRY(execError, openPipe());
    WG_TRY(lifeline, openPipe());
    const int id = ::fork();
    if (id < 0)
        return failure(concat("Cannot start a process: ", lastError(), "."));
    if (id == 0) {
        executeCommand(command, input.readEnd.number(), output.writeEnd.number(), lifeline.readEnd.number());
        writeAll(execError.writeEnd.number(), lastError());
        ::_exit(EXIT_FAILURE);
    }

    std::unique_ptr<Process> process(new Process);
    process->m_id = id;
    process->m_input = std::move(input.writeEnd);
    process->m_output = std::move(output.readEnd);
    process->m_lifeline = std::move(lifeline.writeEnd);
    process->m_childsLifeline = lifeline.readEnd.number();
    execError.writeEnd = {};
    std::array<char, 256> reason{};
    if (::read(execError.readEnd.number(), reason.data(), reason.size() - 1) > 0)
        return failure(concat("Cannot start ", command.arguments.front(), ": ", reason.data(), "."));
    return process;
}

void Process::interrupt() const {
    if (!m_status)
        ::kill(m_id, SIGINT);
}

void Process::kill() {
    if (m_status)
        return;
    // A launcher such as torchrun puts each worker into a group of its own.
    for (const auto descendant : descendantsOf(m_id))
        ::kill(descendant, SIGKILL);
    ::kill(-m_id, SIGKILL);
    ::kill(m_id, SIGKILL);
    int status = 0;
    while (::waitpid(m_id, &status, 0) < 0 && errno == EINTR) {
    }
    m_status = status;
}

void Process::killWithOrphans() {
    kill();
    for (const auto holder : holdersOfPipe(m_lifeline.number(), m_childsLifeline))
        ::kill(holder, SIGKILL);
}

bool Process::hasEnded() {
    // The child is not reaped yet, so that its group's id cannot be reused before `kill` has ended the other members.
    siginfo_t info{};
    if (!m_status && ::waitid(P_PID, static_cast<id_t>(m_id), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        info.si_pid != 0)
        kill();
    return m_status.has_value();
}

int Process::exitCode() const {
    return exitStatusOf(m_status.value_or(0));
}

std::string Process::describeEnd() const {
    const int status = m_status.value_or(0);
    if (WIFSIGNALED(status))
        return concat("was ended by signal ", WTERMSIG(status), " (", ::strsignal(WTERMSIG(status)), ")");
    return concat("exited with status ", WEXITSTATUS(status));
}

std::optional<int> signalNumber(std::string_view name) {
    if (!name.starts_with("SIG"))
        return std::nullopt;
    name.remove_prefix(3);
    for (int number = 1; number < NSIG; ++number) {
        if (const char* known = ::sigabbrev_np(number); known != nullptr && name == known)
            return number;
    }
    return parseNumber<int>(name);
}

void catchTerminationSignals() {
    std::signal(SIGPIPE, SIG_IGN);
    for (const int number : {SIGTERM, SIGINT, SIGHUP})
        std::signal(number, [](int) { terminationSignalled = 1; });
}

bool terminationRequested() {
    return terminationSignalled != 0;
}

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace warpglass::platform
