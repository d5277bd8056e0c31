#include "session/RunControl.h"

#include "core/SourcePath.h"
#include "core/Text.h"
#include "session/StopWording.h"

namespace warpglass::session {

using debugger::Halt;

RunControl::Outcome RunControl::proceed() {
    m_motion = Continuing{};
    if (const auto halt = std::exchange(m_overtakenHalt, std::nullopt)) {
        WG_CHECK(m_debugger.threads().selectHost(halt->selection.hostThread));
        return dispatch(*halt);
    }
    return advance();
}

RunControl::Outcome RunControl::resumeAll() {
    m_motion = Continuing{};
    return resume();
}

RunControl::Outcome RunControl::step(StepKind kind) {
    if (isByInstruction(kind) && m_debugger.threads().selection().frame.level > 0)
        WG_CHECK(m_debugger.threads().selectFrame(0));
    const auto from = m_debugger.threads().selection();
    WG_TRY(depth, m_debugger.threads().depth());
    if (kind == StepKind::Out && depth <= 1)
        return badInput(concat(from.frame.function, " has no caller to step out to."));
    Stepping stepping{.kind = kind, .from = from, .depth = kind == StepKind::Out ? depth - 1 : depth};
    if (from.gpu) {
        WG_TRY(block, m_debugger.gpu().warpsOfBlock(*from.gpu));
        stepping.block = std::move(block);
    }
    m_waiting.forgetTests();
    m_hangs.survey().forget();
    if (!from.gpu)
        m_probing.endSteps();
    WG_CHECK(from.gpu ? m_probing.beginStep() : m_probing.sync());
    if (!from.gpu && kind != StepKind::IntoInstruction)
        WG_CHECK(m_debugger.exceptions().watchCatches(from.hostThread));
    if (m_mayHideFault)
        WG_CHECK(m_debugger.watchForDriverNotice());
    auto& started = m_motion.emplace<Stepping>(std::move(stepping));
    if (from.frame.level > 0)
        return resumeStep(started);
    WG_CHECK(m_debugger.step(kind));
    return stillRunning;
}

/// Takes a step on from deeper in the stack: after a halt that was passed, or when the user is looking at a caller.
RunControl::Outcome RunControl::resumeStep(Stepping& stepping) {
    auto& threads = m_debugger.threads();
    const auto& from = stepping.from;
    stepping.returning = false;
    if (!(from.gpu ? threads.selectLane(from.gpu->slot, from.gpu->lane) : threads.selectHost(from.hostThread)))
        return onArrival({});
    WG_CHECK(threads.selectFrame(0));
    WG_TRY(depth, threads.depth());
    const auto& frame = threads.selection().frame;
    if (depth > stepping.depth && stepping.kind != StepKind::IntoInstruction) {
        WG_CHECK(threads.selectFrame(depth - stepping.depth - 1));
        stepping.returning = stepping.kind != StepKind::Out;
        WG_CHECK(m_debugger.step(StepKind::Out));
    } else if (stepping.kind != StepKind::Out && depth == stepping.depth &&
               (isByInstruction(stepping.kind) ? frame.address == from.frame.address : frame.line == from.frame.line)) {
        WG_CHECK(m_debugger.step(stepping.kind));
    } else {
        return onArrival({});
    }
    return stillRunning;
}

RunControl::Outcome RunControl::runTo(const std::string& file, int line) {
    WG_TRY(name, m_breakpoints.nameForDebugger(file));
    WG_TRY(installed, m_debugger.breakpoints().insertAtLine(name, line));
    if (installed.locations.empty() && m_debugger.threads().selection().gpu) {
        WG_CHECK(m_debugger.breakpoints().remove(installed.number));
        return badInput(concat("There is no code at ", baseName(file), ":", line, " to run to."));
    }
    m_motion = RunningTo{installed.number, line, m_debugger.threads().selection().gpu};
    return resume();
}

RunControl::Outcome RunControl::runToBlock(const BlockIdx& block, const std::optional<ThreadIdx>& thread) {
    WG_CHECK(m_probing.aimAt(onlyThreads(block, thread), m_lastHit));
    return resumeAll();
}

void RunControl::pause() {
    m_pauseWanted = true;
    m_interruptSent = true;
    m_debugger.interrupt();
}

void RunControl::interruptBriefly() {
    // A console command cannot be taken up again, and a step on the GPU is short. There the edits wait for its end.
    const auto* stepping = std::get_if<Stepping>(&m_motion);
    const bool resumable = stepping != nullptr ? !stepping->from.gpu : !std::holds_alternative<Following>(m_motion);
    if (resumable)
        interruptAtOnce();
}

void RunControl::interruptAtOnce() {
    if (!std::exchange(m_interruptSent, true))
        m_debugger.interrupt();
}

void RunControl::countLaunch(const debugger::KernelLaunched& launch) {
    m_launches.noteAnnouncement(launch);
    m_quietSince = std::chrono::steady_clock::now();
}

void RunControl::keepWatch() {
    if (m_nextLookDue && std::chrono::steady_clock::now() > *m_nextLookDue) {
        m_nextLookDue.reset();
        pause();
    }
    // cuda-gdb 13.0 now and then misses a halt of the GPU while it is announcing launches, and waits for ever.
    // An interrupt makes it look. In a program that is only busy, the interrupts come ever more rarely.
    if (m_quietSince && std::chrono::steady_clock::now() > *m_quietSince + m_patience) {
        m_quietSince = std::chrono::steady_clock::now();
        m_patience *= 2;
        interruptBriefly();
    }
}

RunControl::Outcome RunControl::resume() {
    m_probing.endSteps();
    WG_CHECK(m_probing.sync());
    WG_CHECK(m_grids.watchParents(m_guard.launchersToWatch()));
    m_waiting.forgetAll();
    m_hangs.survey().forget();
    m_probing.noteResume();
    if (m_mayHideFault)
        WG_CHECK(m_debugger.watchForDriverNotice());
    if (m_quietSince)
        m_quietSince = std::chrono::steady_clock::now();
    if (auto* stepping = std::get_if<Stepping>(&m_motion))
        return resumeStep(*stepping);
    WG_CHECK(m_debugger.resume());
    return stillRunning;
}

RunControl::Outcome RunControl::advance() {
    m_probing.endSteps();
    while (true) {
        WG_CHECK(m_probing.sync());
        if (auto stop = stopAtProbe(Probing::Among::AllWarps); !stop || *stop)
            return stop;
        const auto next =
            m_waiting.next(m_breakpoints, m_launches, std::bind_front(&Probing::isLeftInProbe, &m_probing));
        if (!next && next.error().kind == ErrorKind::Cancelled)
            return stopWith({.description = "Paused, with warps at a breakpoint still to be tested."});
        if (!next)
            return next.error();
        if (!*next)
            return resume();
        const auto& hit = **next;
        WG_CHECK(m_debugger.threads().selectLane(hit.slot, hit.lane));
        WG_TRY(admitted, admits(*hit.entry));
        if (admitted)
            return stopWith(breakpointStop(hit.entry->wanted, ", where this warp was already waiting."));
    }
}

/// Goes on after a halt that is none of the user's business.
RunControl::Outcome RunControl::carryOn() {
    if (m_pauseWanted)
        return onPause();
    if (std::holds_alternative<Following>(m_motion)) {
        WG_CHECK(m_focus.settleOnUserCode());
        return stopWith({.description =
                             "Paused before the console command had ended. Warpglass had to halt the program, "
                             "as for a log point or a failed call, and cuda-gdb then forgets the command."});
    }
    // A step on the GPU leaves the other warps where they wait.
    if (auto* stepping = std::get_if<Stepping>(&m_motion); stepping != nullptr && stepping->from.gpu) {
        WG_CHECK(m_probing.sync());
        return resumeStep(*stepping);
    }
    return advance();
}

} // namespace warpglass::session
