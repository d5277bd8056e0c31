#include "platform/Seeker.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "platform/Files.h"
#include "platform/Process.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <map>
#include <sched.h>
#include <set>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warpglass::platform {
namespace {

constexpr int notStarted = 127;

Path procEntry(pid_t process, std::string_view name) {
    return concat("/proc/", process, "/", name);
}

std::vector<std::string> readProcList(pid_t process, std::string_view name) {
    const auto text = readFile(procEntry(process, name));
    const auto words = split(text, '\0');
    return {words.begin(), words.end() - (words.back().empty() ? 1 : 0)};
}

/// Returns the names that a process may go by: its executable, its `argv[0]`, and for Python its script.
std::vector<std::string> namesOf(pid_t process) {
    const auto words = readProcList(process, "cmdline");
    std::vector<std::string> names{resolved(procEntry(process, "exe")).filename(),
                                   std::string(words.empty() ? "" : baseName(words.front()))};
    const auto script = std::ranges::find_if(words, [](const std::string& word) { return word.ends_with(".py"); });
    if (names[1].starts_with("python") && script != words.end())
        names.emplace_back(baseName(*script));
    return names;
}

pid_t startTraced(std::vector<std::string> command) {
    const auto process = ::fork();
    if (process == 0) {
        if (::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 && std::raise(SIGSTOP) == 0)
            ::execv(command.front().c_str(), pointersTo(command).data());
        std::perror(command.front().c_str());
        ::_exit(notStarted);
    }
    return process;
}

/// Traces the launcher's process tree until it ends, and writes the wanted process's id to `found`. The traced
/// processes are killed if this process dies.
int watchLauncher(const Seeking& seeking, int found) {
    constexpr long options =
        PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
    const auto launcher = startTraced(seeking.launcher);
    std::set<pid_t> known;
    std::string seen;
    bool isSeeking = true;
    int result = notStarted;
    int status = 0;
    for (pid_t process = 0; (process = ::waitpid(-1, &status, __WALL)) > 0;) {
        if (!WIFSTOPPED(status)) {
            result = process == launcher ? exitStatusOf(status) : result;
            known.erase(process);
            continue;
        }
        const int event = status >> 16;
        if (event == PTRACE_EVENT_EXEC && isSeeking) {
            const auto names = namesOf(process);
            static_cast<void>(writeFile(seeking.report, seen += names.back() + '\n'));
            isSeeking = std::ranges::count(names, baseName(seeking.wanted)) == 0;
            if (!isSeeking && ::write(found, &process, sizeof process) > 0)
                continue;
        }
        const bool isFirstStop = WSTOPSIG(status) == SIGSTOP && known.insert(process).second;
        if (isFirstStop)
            ::ptrace(PTRACE_SETOPTIONS, process, nullptr, options);
        ::ptrace(PTRACE_CONT, process, nullptr, long{event != 0 || isFirstStop ? 0 : WSTOPSIG(status)});
    }
    return result;
}

/// Copies another process's descriptor. Before Linux 5.6 the file has to be reopened, which fails for a socket.
int copyOfDescriptor(pid_t process, int number) {
    const FileDescriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, process, 0)));
    if (const auto copy = ::syscall(SYS_pidfd_getfd, handle.number(), number, 0); copy >= 0)
        return static_cast<int>(copy);
    const auto facts = readFile(procEntry(process, concat("fdinfo/", number)));
    const auto flags = std::strtol(std::string(between(facts, "flags:\t", "\n").value_or("2")).c_str(), nullptr, 8);
    const int copy = ::open(procEntry(process, concat("fd/", number)).c_str(),
                            static_cast<int>(flags & (O_ACCMODE | O_APPEND)) | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    ::fcntl(copy, F_SETFL, flags);
    ::lseek(copy, parseNumber<off_t>(between(facts, "pos:\t", "\n").value_or("")).value_or(0), SEEK_SET);
    return copy;
}

void takeDescriptorsOf(pid_t process) {
    std::set<int> numbers{STDERR_FILENO};
    for (const auto& entry : entriesOf(procEntry(process, "fd")))
        numbers.insert(parseNumber<int>(entry.filename().native()).value_or(0));
    std::map<int, FileDescriptor> copies;
    for (const int number : numbers) {
        const FileDescriptor copy(copyOfDescriptor(process, number));
        copies.emplace(number, ::fcntl(copy.number(), F_DUPFD_CLOEXEC, *numbers.rbegin() + 1));
    }
    for (const auto& [number, copy] : copies)
        ::dup2(copy.number(), number);
}

void takeSettingsOf(pid_t process) {
    for (int resource = 0; resource < RLIMIT_NLIMITS; ++resource) {
        if (rlimit limit{}; ::prlimit(process, static_cast<__rlimit_resource>(resource), nullptr, &limit) == 0)
            ::setrlimit(static_cast<__rlimit_resource>(resource), &limit);
    }
    if (cpu_set_t cores{}; ::sched_getaffinity(process, sizeof cores, &cores) == 0)
        ::sched_setaffinity(0, sizeof cores, &cores);
}

void executeInPlaceOf(pid_t process) {
    const auto program = resolved(procEntry(process, "exe"));
    auto arguments = readProcList(process, "cmdline");
    auto environment = readProcList(process, "environ");
    takeDescriptorsOf(process);
    takeSettingsOf(process);
    if (::chdir(procEntry(process, "cwd").c_str()) == 0)
        ::execve(program.c_str(), pointersTo(arguments).data(), pointersTo(environment).data());
    std::perror(program.c_str());
}

} // namespace

int seek(const Seeking& seeking) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return notStarted;
    const auto watcher = ::fork();
    if (watcher == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::_exit(watchLauncher(seeking, ends[1]));
    }
    ::close(ends[1]);
    if (pid_t process = 0; ::read(ends[0], &process, sizeof process) > 0) {
        executeInPlaceOf(process);
        return notStarted;
    }
    int status = 0;
    return ::waitpid(watcher, &status, 0) > 0 ? exitStatusOf(status) : notStarted;
}

} // namespace warpglass::platform
