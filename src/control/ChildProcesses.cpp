#include "control/ChildProcesses.h"

#include "base/Text.h"
#include "platform/ProcessTable.h"

namespace warpglass::control {

void ChildProcesses::watch(int program) {
    constexpr std::size_t mostReports = 8;
    constexpr std::size_t longestCommand = 120;
    const auto now = std::chrono::steady_clock::now();
    if (program == 0 || now < m_nextLook || m_reported.size() >= mostReports)
        return;
    m_nextLook = now + std::chrono::milliseconds(100);
    for (const int id : platform::descendantsOf(program)) {
        // The driver starts this thread with a process's first context, and a fork does not inherit it.
        if (m_reported.contains(id) || !platform::hasThreadNamed(id, "cuda-EvtHandlr"))
            continue;
        const auto child = platform::inspectProcess(id);
        if (!child || child->process.name == "NvDebugAgent" || child->process.name == "cudbgprocess")
            continue;
        m_reported.insert(id);
        const auto& command = child->process.commandLine;
        m_listener.found(
            {.code = FindingCode::ChildNotDebugged,
             .message = concat("The program's child process ", id,
                               " uses the GPU, and is not being debugged. Its "
                               "breakpoints are not hit, and its faults are not caught. It runs: ",
                               command.substr(0, completeUtf8Length(command.substr(0, longestCommand))),
                               command.size() > longestCommand ? "…" : ""),
             .remedy = "If it is a program or a script of its own, name it under Follow the child, or with --follow. "
                       "Otherwise have the program do that work in its own process, or attach to the child.",
             .process = id});
    }
}

void ChildProcesses::explainMisses(breakpoints::BreakpointTable& table, link::InjectedLibrary& library) {
    if (library.forks().empty())
        return;
    const auto& fork = library.forks().front();
    auto places = library.stacks().placesOf(fork.callers);
    const auto where = usersPlaceIn(places);
    for (const auto& entry : table.entries()) {
        if (!entry.wanted().enabled || !hasPlace(entry.wanted().kind) || entry.status().hits > 0 ||
            entry.status().state == BindState::Failed || entry.status().state == BindState::Blocked)
            continue;
        m_listener.found(
            {.code = FindingCode::ChildNotDebugged,
             .message =
                 concat("The breakpoint at ", describePlace(entry.wanted()),
                        " was not hit in the program's own process. The program forked child process ", fork.child,
                        where.file.empty() ? "" : " at " + describe(where), ", and breakpoints do not stop a child."),
             .remedy = "If only the child runs that code, attach to the child, or have the program do that work in "
                       "its own process.",
             .file = entry.wanted().file,
             .line = entry.wanted().line,
             .process = fork.child});
    }
}

} // namespace warpglass::control
