#include "debugger/Follower.h"

#include "core/SourcePath.h"
#include "core/Text.h"
#include "debugger/MiChannel.h"
#include "os/Files.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

/// Its file, what it calls itself, and for Python its script.
std::vector<std::string> namesOf(int processId, const std::string& program) {
    const auto commandLine = os::readFile(concat("/proc/", processId, "/cmdline"));
    const auto words = split(commandLine, '\0');
    std::vector<std::string> names{std::string(baseName(program)), std::string(baseName(words.front()))};
    const auto script = std::ranges::find_if(words, [](std::string_view word) { return word.ends_with(".py"); });
    if (names[1].starts_with("python") && script != words.end())
        names.emplace_back(baseName(*script));
    return names;
}

} // namespace

Status Follower::begin() {
    if (m_wanted.empty())
        return Done{};
    WG_TRY(replies, m_channel.runAll({"-gdb-set detach-on-fork off", "-gdb-set schedule-multiple on",
                                      "-gdb-set print inferior-events off", consoleCommand("catch exec")}));
    m_catchpoint = between(replies.back().console, "Catchpoint ", " ");
    return m_catchpoint ? Status(Done{})
                        : failure("cuda-gdb cannot follow child processes. " + replies.back().message());
}

void Follower::note(const std::string& notification, const mi::Value& results) {
    const auto& id = results["id"].text;
    if (notification == "thread-group-started" || notification == "thread-group-exited")
        m_processes[id] = results["pid"].toInt();
    else if (notification == "thread-created")
        m_threads[id] = results["group-id"].text;
    else if (notification == "thread-exited")
        m_threads.erase(id);
}

bool Follower::concerns(const mi::Value& stop) const {
    const auto& reason = stop["reason"].text;
    const bool anyLives = std::ranges::any_of(m_processes, [](const auto& each) { return each.second != 0; });
    return isSeeking() && (reason == "exec" || (reason.starts_with("exited") && anyLives));
}

Result<std::optional<Follower::Found>> Follower::examine(const mi::Value& stop) {
    const auto thread = m_threads.find(stop["thread-id"].text);
    if (!stop.has("new-exec") || thread == m_threads.end())
        return std::optional<Found>();
    const auto group = thread->second;
    const Found found{m_processes[group], stop["new-exec"].text};
    const auto names = namesOf(found.processId, found.program);
    m_seen.insert(names.back());
    if (std::ranges::count(names, baseName(m_wanted)) == 0)
        return std::optional<Found>();
    WG_CHECK(keepOnly(group));
    return std::optional(found);
}

Status Follower::keepOnly(const std::string& group) {
    Commands commands{"-break-delete " + *std::exchange(m_catchpoint, std::nullopt), "-gdb-set detach-on-fork on",
                      "-gdb-set schedule-multiple off"};
    for (const auto& [other, processId] : std::exchange(m_processes, {})) {
        if (other == group)
            continue;
        if (processId != 0)
            commands.push_back(consoleCommand("detach inferiors " + other.substr(1)));
        commands.push_back(consoleCommand("inferior " + group.substr(1)));
        commands.push_back(consoleCommand("remove-inferiors " + other.substr(1)));
    }
    m_program = group;
    std::erase_if(m_threads, [&](const auto& each) { return each.second != group; });
    WG_CHECK(m_channel.runAll(commands));
    return Done{};
}

Status Follower::resume() {
    // The selected thread may be of a process that has ended.
    for (const auto& [thread, group] : m_threads) {
        WG_TRY(replies, m_channel.runAll({"-thread-select " + thread}));
        if (replies[0].succeeded)
            break;
    }
    WG_CHECK(m_channel.run("-exec-continue"));
    return Done{};
}

std::string Follower::whyNotFound() const {
    if (!isSeeking())
        return {};
    return concat("The launcher ended, and had started no program named ", m_wanted, ". ",
                  m_seen.empty() ? "It started none at all."
                                 : concat("It started ", listed({m_seen.begin(), m_seen.end()}), "."));
}

} // namespace warpglass::debugger
