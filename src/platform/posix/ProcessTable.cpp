#include "platform/ProcessTable.h"

#include "base/Text.h"
#include "platform/Files.h"

#include <algorithm>
#include <csignal>
#include <pwd.h>
#include <sys/uio.h>
#include <unistd.h>

namespace warpglass::platform {
namespace {

Path procFolder(int id) {
    return concat("/proc/", id);
}

/// Lists the ids of all processes except this one.
std::vector<int> otherProcesses() {
    std::vector<int> ids;
    for (const auto& folder : entriesOf("/proc")) {
        if (const auto id = parseNumber<int>(folder.filename().native()); id && id != ::getpid())
            ids.push_back(*id);
    }
    return ids;
}

/// Returns a path or a name such as "pipe:[123]". It is empty if the descriptor cannot be read.
std::string fileBehind(const Path& descriptor) {
    std::error_code ignored;
    return std::filesystem::read_symlink(descriptor, ignored);
}

/// The first word of a line of /proc/PID/status.
std::string statusField(std::string_view status, std::string_view name) {
    const auto line = trim(between(status, concat("\n", name, ":"), "\n").value_or(""));
    return std::string(line.substr(0, line.find_first_of(" \t")));
}

bool hasEnded(std::string_view status) {
    return status.empty() || statusField(status, "State") == "Z";
}

bool isPending(std::string_view status, int signal) {
    const auto pending =
        parseHex(statusField(status, "SigPnd")).value_or(0) | parseHex(statusField(status, "ShdPnd")).value_or(0);
    return ((pending >> static_cast<unsigned>(signal - 1)) & 1U) != 0;
}

bool hasDriverOpen(int id) {
    return std::ranges::any_of(entriesOf(procFolder(id) / "fd"), [](const Path& descriptor) {
        const auto file = fileBehind(descriptor);
        return file.starts_with("/dev/nvidia") || file == "/dev/dxg";
    });
}

std::string userNamed(const std::string& id) {
    const auto number = parseNumber<uid_t>(id);
    const passwd* entry = number ? ::getpwuid(*number) : nullptr;
    return entry != nullptr ? entry->pw_name : id;
}

std::vector<int> childrenOf(int id) {
    std::vector<int> found;
    for (const auto& thread : entriesOf(procFolder(id) / "task")) {
        const auto children = readFile(thread / "children");
        for (const auto word : split(children, ' ')) {
            if (const auto child = parseNumber<int>(word))
                found.push_back(*child);
        }
    }
    return found;
}

RunningProcess describeProcess(int id, std::string_view status) {
    constexpr std::size_t longestCommand = 500;
    auto command = readFile(procFolder(id) / "cmdline").substr(0, longestCommand);
    std::replace(command.begin(), command.end(), '\0', ' ');
    return {id, std::string(trim(readFile(procFolder(id) / "comm"))), userNamed(statusField(status, "Uid")),
            std::string(trim(command)), hasDriverOpen(id)};
}

} // namespace

std::vector<RunningProcess> listProcesses() {
    std::vector<RunningProcess> processes;
    for (const int id : otherProcesses()) {
        if (auto process = describeProcess(id, readFile(procFolder(id) / "status")); !process.commandLine.empty())
            processes.push_back(std::move(process));
    }
    return processes;
}

std::vector<int> descendantsOf(int id) {
    std::vector found{id};
    for (std::size_t next = 0; next < found.size(); ++next)
        std::ranges::copy(childrenOf(found[next]), std::back_inserter(found));
    return {found.begin() + 1, found.end()};
}

std::vector<int> holdersOfPipe(int ours, int theirs) {
    const auto pipe = fileBehind(concat("/proc/self/fd/", ours));
    std::vector<int> holders;
    for (const int id : otherProcesses()) {
        if (!pipe.empty() && fileBehind(procFolder(id) / "fd" / concat(theirs)) == pipe)
            holders.push_back(id);
    }
    return holders;
}

unsigned olderSiblingsOf(int id) {
    const auto parent = parseNumber<int>(statusField(readFile(procFolder(id) / "status"), "PPid"));
    const auto siblings = childrenOf(parent.value_or(0));
    return static_cast<unsigned>(std::ranges::count_if(siblings, [id](int each) { return each < id; }));
}

bool hasThreadNamed(int id, std::string_view name) {
    return std::ranges::any_of(entriesOf(procFolder(id) / "task"),
                               [&](const Path& thread) { return trim(readFile(thread / "comm")) == name; });
}

std::optional<Tracee> inspectProcess(int id) {
    const auto status = readFile(procFolder(id) / "status");
    if (hasEnded(status) || id == ::getpid())
        return std::nullopt;
    return Tracee{describeProcess(id, status), parseNumber<uid_t>(statusField(status, "Uid")) == ::getuid(),
                  parseNumber<int>(statusField(status, "TracerPid")).value_or(0)};
}

bool isKilledZombie(int id) {
    // The state follows the name, and the last field is the status as `waitpid` gives it.
    const auto facts = readFile(procFolder(id) / "stat");
    return facts.substr(facts.rfind(')') + 1).starts_with(" Z ") && facts.ends_with(concat(" ", SIGKILL, "\n"));
}

bool isDeadOrDying(int id) {
    const auto status = readFile(procFolder(id) / "status");
    return hasEnded(status) || isPending(status, SIGKILL);
}

bool hasPendingInterrupt(int id) {
    return isPending(readFile(procFolder(id) / "status"), SIGINT);
}

void sendUrgentSignal(int id, int thread) {
    ::tgkill(id, thread, SIGURG);
}

std::optional<std::string> readMemoryOf(int id, std::uint64_t address, std::uint64_t size) {
    std::string bytes(size, '\0');
    const iovec here{bytes.data(), size};
    const iovec there{reinterpret_cast<void*>(address), size};
    return ::process_vm_readv(id, &here, 1, &there, 1, 0) == std::ssize(bytes) ? std::optional(std::move(bytes))
                                                                               : std::nullopt;
}

} // namespace warpglass::platform
