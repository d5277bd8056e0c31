// The part of `Session` that acts on what cuda-gdb reports.
#include "core/SourcePath.h"
#include "core/Text.h"
#include "session/Misses.h"
#include "session/Session.h"

#include <algorithm>

#include <csignal>

namespace warpglass::session {
namespace {

constexpr int killedStatus = 128 + SIGKILL;

} // namespace

void Session::processEvents() {
    Status status = Done{};
    bool heardAnything = false;
    bool servedLibrary = false;
    while (status && m_engine) {
        const auto event = m_engine->debugger->takeEvent();
        if (event) {
            heardAnything = true;
            status = handle(*event);
            continue;
        }
        if (m_state == State::Running && !std::exchange(servedLibrary, true)) {
            status = serveLibrary();
            heardAnything = true;
            continue;
        }
        if (!std::exchange(heardAnything, false))
            break;
        // Only now: while a module loads, a breakpoint passes through several states that mean nothing.
        status = m_engine->breakpoints.publish();
        reportProgress();
    }
    if (!m_engine)
        return;
    if (m_engine->breakpoints.takeHaltWish() && m_state == State::Running)
        m_engine->run.interruptBriefly();
    if (m_state == State::Running && m_engine->probing.takeHaltWish())
        m_engine->run.interruptBriefly();
    if (m_state == State::Running)
        m_engine->run.keepWatch();
    if (m_state == State::Running && m_origin == Origin::Launched)
        m_engine->children.watch(m_engine->debugger->inferior().id());
    noticeRebuild();
    if (const auto loss = m_engine->debugger->loss())
        end({.failure = loss->message});
    else if (m_engine->debugger->inferior().wasKilled())
        noteExit(killedStatus);
    else if (!status && status.error().kind != ErrorKind::Cancelled)
        end({.failure = status.error().message});
}

Status Session::serveLibrary() {
    WG_TRY(needsHalt, m_engine->probing.serveLibrary());
    if (needsHalt && m_engine->debugger->isRunning())
        m_engine->run.interruptAtOnce();
    return Done{};
}

void Session::noteExit(int exitCode) {
    auto& engine = *m_engine;
    if (exitCode == killedStatus && m_stopReason != StopReason::Fault)
        explainKill();
    if (const auto why = engine.debugger->follower().whyNotFound(); !why.empty())
        m_listener.found(
            {FindingCode::LineNotReached, why, "Give the name of the child's file, or of its Python script."});
    if (engine.library) {
        engine.library->listAllLaunches();
        engine.children.explainMisses(engine.breakpoints, *engine.library);
    }
    engine.probing.noteLaunchCounts();
    explainMisses(engine.breakpoints, engine.launch, engine.apiErrors.calls(), exitCode, m_listener);
    engine.probing.noteExit();
    end({.exitCode = exitCode});
}

/// A kernel that starts just as the host halts is not among those that cuda-gdb 13.0 lists at that halt. If it faults,
/// cuda-gdb notices only as it resumes, and then kills the program without a word.
void Session::explainKill() {
    constexpr std::chrono::seconds moment{2};
    const auto haltsUnseen = [](const BreakpointTable::Entry& entry) {
        return entry.isInserted() && entry.installed && !entry.installed->condition.empty() && !entry.probe.serves;
    };
    const bool followsHalt = (m_hostHaltEnded && std::chrono::steady_clock::now() < *m_hostHaltEnded + moment) ||
                             std::ranges::any_of(m_engine->breakpoints.entries(), haltsUnseen);
    if (const auto finding = followsHalt ? m_engine->ledger.hiddenFaultFinding() : std::nullopt)
        m_listener.found(*finding);
}

Status Session::handle(const debugger::Event& event) {
    // What the library reported before a halt is needed to make sense of it.
    if (std::holds_alternative<debugger::Halt>(event) || std::holds_alternative<debugger::Exited>(event))
        WG_CHECK(serveLibrary());
    if (const auto* halt = std::get_if<debugger::Halt>(&event))
        return followHalt(*halt);
    if (const auto* changed = std::get_if<debugger::BreakpointChanged>(&event)) {
        m_engine->breakpoints.update(changed->breakpoint);
    } else if (const auto* deleted = std::get_if<debugger::BreakpointDeleted>(&event)) {
        m_engine->breakpoints.noteDeleted(deleted->number);
    } else if (const auto* launch = std::get_if<debugger::KernelLaunched>(&event)) {
        noteLaunch(*launch);
    } else if (const auto* remark = std::get_if<debugger::Remark>(&event)) {
        m_listener.debuggerPrinted(remark->text);
        m_engine->apiErrors.noteRemark(remark->text);
        // cuda-gdb halts the program to print this warning.
        if (remark->text.starts_with("warning: Cuda"))
            m_hostHaltEnded = std::chrono::steady_clock::now();
        if (!remark->gpuFault.empty())
            m_engine->probing.noteReportedFault(remark->gpuFault);
    } else if (const auto* child = std::get_if<debugger::Followed>(&event)) {
        m_engine->launch.program = child->program;
        m_engine->apiErrors.setProgram(child->program);
        m_programTime = os::modificationTime(child->program);
        m_engine->breakpoints.forgetSources();
    } else if (const auto* exit = std::get_if<debugger::Exited>(&event)) {
        noteExit(exit->exitCode);
    } else if (const auto* gone = std::get_if<debugger::ProgramGone>(&event)) {
        const bool byTheUser = m_state != State::Running;
        if (!byTheUser)
            reportUnavailable("cuda-gdb ended the program. " + gone->reason);
        end({.failure = byTheUser ? std::nullopt : std::optional("cuda-gdb ended the program. " + gone->reason)});
    } else {
        m_pauseIgnored = true;
    }
    return Done{};
}

/// Trouble in making sense of a halt is no reason to end a program that can still be looked at.
Status Session::followHalt(const debugger::Halt& halt) {
    const auto outcome = m_engine->run.handle(halt);
    if (outcome || outcome.error().kind == ErrorKind::Cancelled || m_engine->debugger->loss())
        return follow(outcome);
    static_cast<void>(m_engine->run.endMotion());
    return follow(
        std::optional<Stop>({.description = "Paused, because of this: " + outcome.error().message,
                             .focus = {.hostThread = halt.selection.hostThread, .frame = halt.selection.frame}}));
}

Status Session::follow(const RunControl::Outcome& outcome) {
    if (!outcome)
        return outcome.error();
    if (*outcome) {
        m_state = State::Stopped;
        m_pauseIgnored = false;
        m_stopReason = (*outcome)->reason;
        const auto& seat = m_engine->debugger->threads().selection().gpu;
        m_faulted = seat && m_stopReason == StopReason::Fault ? std::optional(seat->slot) : std::nullopt;
        m_listener.report({});
        dateHostSource((*outcome)->focus);
        if (m_engine->library && m_stopReason != StopReason::ApiError)
            m_engine->library->listAllLaunches();
        m_listener.stopped(**outcome);
    } else {
        if (!m_engine->debugger->threads().selection().gpu)
            m_hostHaltEnded = std::chrono::steady_clock::now();
        noteRunning();
    }
    return Done{};
}

void Session::reportUnavailable(const std::string& message) {
    m_listener.found(
        {FindingCode::DebuggingUnavailable, message, "The doctor checks the driver, cuda-gdb and the permissions."});
}

void Session::noteRunning() {
    if (std::exchange(m_state, State::Running) != State::Running)
        m_listener.resumed();
    reportProgress();
}

void Session::noteLaunch(const debugger::KernelLaunched& launch) {
    m_engine->run.countLaunch(launch);
    if (m_engine->listsLaunches)
        m_listener.happened(
            {{.name = launch.name, .order = ++m_launches, .gridDim = launch.gridDim, .blockDim = launch.blockDim}});
}

void Session::dateHostSource(const Focus& focus) {
    const auto& frame = focus.frame;
    if (focus.gpu || frame.file.empty() || m_origin == Origin::Served || isSystemSource(frame.file) ||
        !m_datedSources.insert(frame.file).second)
        return;
    const auto mappings = m_engine->debugger->inferior().mappings();
    for (const auto& each : mappings ? *mappings : std::vector<os::Mapping>()) {
        if (each.holds(frame.address))
            m_listener.sourcesBuilt({{.file = frame.file, .time = os::modificationTime(each.path)}});
    }
}

void Session::noticeRebuild() {
    const auto& program = m_engine->launch.program;
    const auto time = m_programTime != 0 ? os::modificationTime(program) : 0;
    if (time == 0 || time == m_programTime)
        return;
    m_programTime = 0;
    m_listener.found({.code = FindingCode::SourceChanged,
                      .message = concat(baseName(program), " has been rebuilt, and this run is still of the old one."),
                      .remedy = "A restart loads the new one.",
                      .offers = {{Offer::Kind::Restart, "Restart"}}});
}

void Session::reportProgress() {
    if (m_state != State::Running)
        return;
    if (m_pauseIgnored)
        return m_listener.report({"cuda-gdb cannot pause here, and Stop ends the run. Waiting"});
    const auto& entries = m_engine->breakpoints.entries();
    const auto tested = std::find_if(entries.begin(), entries.end(), [](const BreakpointTable::Entry& entry) {
        return entry.isArmed() && !entry.addresses.empty() && !entry.installed->condition.empty();
    });
    m_listener.report({tested == entries.end()
                           ? ""
                           : concat("cuda-gdb is testing the condition in every thread that reaches ",
                                    describePlace(tested->wanted))});
}

} // namespace warpglass::session
