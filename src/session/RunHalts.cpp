// The part of `RunControl` that decides what each halt means.
#include "session/RunControl.h"

#include "core/Expression.h"
#include "core/Text.h"
#include "session/StopWording.h"

#include <algorithm>
#include <bit>

namespace warpglass::session {

using debugger::Halt;

RunControl::Outcome RunControl::handle(const Halt& halt) {
    // When another halt overtakes an interrupt, the signal stays pending and strikes as soon as the program runs again.
    const bool interrupted = halt.cause == Halt::Cause::Interrupt;
    const bool sent = std::exchange(m_interruptSent, false);
    const bool lingered = std::exchange(m_interruptMayLinger, sent && !interrupted);
    if (!interrupted)
        m_patience = firstPatience;
    for (auto& entry : m_breakpoints.entries())
        entry.conditionIsNew = false;
    m_launches.forget();
    m_overtakenHalt.reset();
    WG_CHECK(m_debugger.endNoticeWatch(halt));
    WG_TRY(fault, faultBehind(halt));
    WG_CHECK(m_probing.noteHalt(fault.value_or(halt)));
    WG_CHECK(m_probing.sync());
    if (fault) {
        // The program can go on only after a failed assert.
        if (halt.cause == Halt::Cause::Breakpoint && contains(fault->detail, "Assert"))
            m_overtakenHalt = halt;
        return onFault(*fault);
    }
    if (interrupted)
        return sent || lingered ? carryOn() : onPause();
    return dispatch(halt);
}

/// Before 13.2, cuda-gdb reports only the host's breakpoint when a GPU fault comes at the same moment. On resuming, it
/// then kills the program or clears the fault. The faulting lane can still be found at that halt, and is selected.
/// A kernel that cuda-gdb does not list yet shows its fault at the driver's next signal, which cuda-gdb would
/// pass over before it kills the program.
Result<std::optional<Halt>> RunControl::faultBehind(const Halt& halt) {
    using enum Halt::Cause;
    m_mayHideFault = false;
    if (halt.selection.gpu ||
        (halt.cause != Breakpoint && halt.cause != ApiError && halt.cause != Arrived && halt.cause != DriverNotice))
        return std::optional<Halt>();
    WG_TRY(kernels, m_debugger.gpu().kernels());
    if (!anyResident(kernels)) {
        m_mayHideFault = halt.cause != DriverNotice && m_ledger.hasUnfinishedLaunch();
        return std::optional<Halt>();
    }
    WG_TRY(lane, m_debugger.gpu().faultedLane());
    if (!lane)
        return std::optional<Halt>();
    WG_CHECK(m_debugger.threads().selectLane(lane->slot, lane->lane));
    return std::optional<Halt>(
        {.cause = GpuException, .detail = lane->exception, .selection = m_debugger.threads().selection()});
}

RunControl::Outcome RunControl::dispatch(const Halt& halt) {
    WG_TRY(barred, isBarred(halt));
    if (barred)
        return carryOn();
    switch (halt.cause) {
    case Halt::Cause::Breakpoint:
        return onBreakpoint(halt);
    case Halt::Cause::KernelEntry:
        return onKernelEntry();
    case Halt::Cause::Trap:
        return onTrap(halt);
    case Halt::Cause::GpuException:
        return onFault(halt);
    case Halt::Cause::Arrived:
        if (const auto* stepping = std::get_if<Stepping>(&m_motion); stepping != nullptr && stepping->returning)
            return carryOn();
        return onArrival(halt);
    case Halt::Cause::ApiError:
        return onApiError(halt);
    case Halt::Cause::DriverNotice:
        return carryOn();
    default:
        WG_CHECK(m_apiErrors.noteSignal(halt));
        return halt.detail.starts_with("SIGABRT") ? onAbort(halt) : stopUnasked(halt);
    }
}

/// A kernel can reach a breakpoint before that has been disabled, and stops at every launch cannot be disabled by
/// module.
Result<bool> RunControl::isBarred(const Halt& halt) {
    if (!halt.selection.gpu || (halt.cause != Halt::Cause::Breakpoint && halt.cause != Halt::Cause::KernelEntry))
        return false;
    WG_TRY(ruling, m_guard.ruleOn(halt.selection.frame.address, halt.selection.frame.function));
    if (ruling == CdpGuard::Ruling::Allowed || ruling == CdpGuard::Ruling::Gone)
        return false;
    m_breakpoints.reassess();
    if (const auto* motion = std::get_if<RunningTo>(&m_motion);
        motion != nullptr && motion->number == halt.breakpoint) {
        WG_CHECK(m_debugger.breakpoints().remove(motion->number));
        m_motion = Continuing{};
    }
    return true;
}

RunControl::Outcome RunControl::onBreakpoint(const Halt& halt) {
    WG_CHECK(m_debugger.serveHooks(halt));
    WG_CHECK(m_grids.noteArrivals(halt));
    if (auto* stepping = std::get_if<Stepping>(&m_motion); stepping != nullptr && m_debugger.exceptions().isCatch(halt))
        return onCatch(*stepping);
    if (const auto* motion = std::get_if<RunningTo>(&m_motion)) {
        auto arrived = onCursor(*motion, halt.breakpoint == motion->number);
        if (!arrived || *arrived)
            return arrived;
        if (halt.breakpoint == motion->number)
            return carryOn();
    }
    if (halt.temporary)
        return stopWith({.reason = StopReason::Breakpoint, .description = "Stopped at a temporary breakpoint."});

    // cuda-gdb names one breakpoint, which may be a stand-in or have hits to pass while another there wants the stop.
    std::optional<Stop> stop;
    for (auto& entry : m_breakpoints.entries()) {
        if (std::exchange(entry.wasOverrun, false) && entry.isArmed() && entry.wanted.logMessage.empty() && !stop)
            stop = breakpointStop(entry.wanted, ", just past it: cuda-gdb's first halt in a function is after its "
                                                "prologue. Those who come later stop on it.");
        WG_TRY(hit, isHit(entry, halt));
        if (!hit)
            continue;
        WG_CHECK(m_probing.noteEarlyHit(entry));
        WG_TRY(admitted, admits(entry));
        if (admitted && !stop)
            stop = breakpointStop(entry.wanted, ".");
    }
    return stop ? stopWith(*stop) : carryOn();
}

Result<bool> RunControl::isHit(BreakpointTable::Entry& entry, const Halt& halt) {
    if (!entry.installed || !entry.isArmed())
        return false;
    const bool named = entry.installed->number == halt.breakpoint;
    if (!entry.stopsAt(halt.selection.frame.address))
        return named && !hasPlace(entry.wanted.kind);
    return m_waiting.holdsInSelected(m_breakpoints, entry,
                                     named && !entry.conditionIsNew && halt.conditionError.empty());
}

/// Applies a breakpoint's launch limit and hit count to a hit in the selected thread.
Result<bool> RunControl::admits(BreakpointTable::Entry& entry) {
    const auto& selection = m_debugger.threads().selection();
    if (const auto limit = entry.wanted.launch; limit && selection.gpu) {
        WG_TRY(ordinals, m_launches.ordinalsOf(selection.gpu->thread.kernel));
        if (!ordinals.contains(*limit)) {
            // Left on, it would halt every wave of every later launch. Other kernels may still reach a shared line.
            WG_TRY(kernel, m_debugger.gpu().kernel(selection.gpu->thread.kernel));
            if (!m_launches.hasLedger() && !ordinals.empty() && *ordinals.begin() > *limit && entry.places() == 1 &&
                selection.frame.function == kernel.name)
                m_breakpoints.setParked(entry, true);
            return false;
        }
    }
    m_waiting.markSelectedAsSeen();
    const bool counts = m_breakpoints.countHit(entry);
    if (counts && !entry.wanted.logMessage.empty())
        WG_CHECK(log(entry.wanted));
    return counts && entry.wanted.logMessage.empty();
}

Status RunControl::log(const Breakpoint& breakpoint) {
    const auto seat = m_debugger.threads().selection().gpu;
    const auto who = seat ? concat("[", describe(seat->thread), "] ") : "";
    WG_TRY(parts, splitLogMessage(breakpoint.logMessage));
    for (std::size_t index = 1; index < parts.size(); index += 2) {
        WG_TRY(value, m_debugger.variables().evaluate(expandArrayView(parts[index])));
        parts[index] = value.markedText();
    }
    m_listener.logged(concat(who, join(parts, ""), "\n"));
    return Done{};
}

Status RunControl::noteDoubtfulLaunch(Stop& stop) {
    const auto* entry = stop.breakpoint ? m_breakpoints.find(*stop.breakpoint) : nullptr;
    const auto& seat = m_debugger.threads().selection().gpu;
    WG_TRY(ordinals, entry != nullptr && entry->wanted.launch && seat ? m_launches.ordinalsOf(seat->thread.kernel)
                                                                      : std::set<unsigned>());
    if (ordinals.size() > 1)
        stop.description += concat(" This is one of launches ", *ordinals.begin(), " to ", *ordinals.rbegin(),
                                   ", which were queued together and have the same arguments.");
    return Done{};
}

RunControl::Outcome RunControl::onKernelEntry() {
    Stop stop{.reason = StopReason::Breakpoint, .description = "Stopped at the start of a kernel."};
    if (auto* entry = m_breakpoints.findEnabled(BreakpointKind::EveryLaunch)) {
        WG_TRY(admitted, admits(*entry));
        stop.breakpoint = entry->wanted.id;
        return admitted ? stopWith(stop) : carryOn();
    }
    // Launches that were queued while it was on still stop after we have switched it off.
    return m_breakpoints.everStoppedAtLaunches() ? carryOn() : stopWith(stop);
}

RunControl::Outcome RunControl::onTrap(const Halt& halt) {
    if (auto stop = stopAtProbe(Probing::Among::SelectedWarp); !stop || *stop)
        return stop;
    WG_TRY(isProbes, m_probing.isOurs(halt));
    return isProbes ? carryOn() : stopUnasked(halt);
}

RunControl::Outcome RunControl::stopAtProbe(Probing::Among among) {
    while (true) {
        WG_TRY(hit, m_probing.nextHit(among, m_waiting));
        if (!hit)
            return stillRunning;
        WG_CHECK(m_debugger.threads().selectLane(hit->slot, hit->lane));
        const auto& wanted = hit->entry->wanted;
        if (hit->isArrival) {
            const auto block = toString(m_debugger.threads().selection().gpu->thread.block);
            return stopWith({StopReason::Breakpoint,
                             concat("Ran to block (", block, "), at breakpoint ", describePlace(wanted), "."),
                             wanted.id});
        }
        WG_TRY(admitted, admits(*hit->entry));
        // An atomic, for one, is in a function of CUDA's own.
        if (admitted && hit->write)
            WG_CHECK(m_focus.settleOnUserCode());
        if (admitted)
            return stopWith(hit->write ? *hit->write : breakpointStop(wanted, "."));
    }
}

Status RunControl::notePassedProbes(Stop& stop) {
    WG_TRY(passed, m_probing.passedInStep(m_waiting));
    for (const auto& hit : passed) {
        if (!m_breakpoints.countHit(*hit.entry) || !hit.write || stop.change)
            continue;
        stop.reason = StopReason::Watchpoint;
        stop.description = concat(hit.write->description, " That was during this step.");
        stop.breakpoint = hit.write->breakpoint;
        stop.change = hit.write->change;
    }
    return Done{};
}

/// On the GPU, running to a line means the focused warp's arrival, for as long as that warp lives.
RunControl::Outcome RunControl::onCursor(const RunningTo& motion, bool hit) {
    WG_TRY(all, m_debugger.breakpoints().list());
    const auto installed =
        std::find_if(all.begin(), all.end(), [&](const auto& each) { return each.number == motion.number; });
    const auto locationAt = [&](std::uint64_t address) -> const debugger::CodeLocation* {
        if (installed == all.end())
            return nullptr;
        const auto found = std::find_if(installed->locations.begin(), installed->locations.end(),
                                        [&](const auto& location) { return location.address == address; });
        return found == installed->locations.end() ? nullptr : &*found;
    };

    Stop stop{.reason = StopReason::Step, .description = "Ran to the cursor."};
    if (const auto seat = motion.seat) {
        WG_TRY(warps, m_debugger.gpu().warpsOfBlock(*seat));
        const auto warp =
            std::find_if(warps.begin(), warps.end(), [&](const auto& each) { return each.slot == seat->slot; });
        if (warp != warps.end()) {
            if (locationAt(warp->pc) == nullptr)
                return stillRunning;
            const bool laneIsThere = debugger::hasLane(warp->active, seat->lane);
            const auto lane = laneIsThere ? seat->lane : static_cast<unsigned>(std::countr_zero(warp->active));
            WG_CHECK(m_debugger.threads().selectLane(warp->slot, lane));
            if (!laneIsThere)
                stop.description += " The focused thread is not there, so the focus is on another of its warp.";
            return stopWith(stop);
        }
        stop.description += " The focused warp ended on the way, so the focus is on another thread.";
    }
    const auto* location = locationAt(m_debugger.threads().selection().frame.address);
    if (location == nullptr)
        return hit ? stopWith(stop) : stillRunning;
    if (location->line != motion.line && !m_debugger.threads().selection().gpu) {
        WG_TRY(standIn, m_debugger.breakpoints().isStandIn(*location, motion.line));
        if (standIn)
            return stillRunning;
    }
    return stopWith(stop);
}

RunControl::Outcome RunControl::onArrival(const Halt& halt) {
    Stop stop{.reason = StopReason::Step};
    std::optional<GpuThread> stepped;
    const auto seat = m_debugger.threads().selection().gpu;
    if (const auto* stepping = std::get_if<Stepping>(&m_motion); stepping != nullptr && stepping->from.gpu) {
        stepped = stepping->from.gpu->thread;
        if (seat && seat->slot == stepping->from.gpu->slot && seat->thread.block == stepped->block) {
            WG_TRY(block, m_debugger.gpu().warpsOfBlock(*seat));
            stop.moved = scopeOfStep(stepping->block, block, seat->slot, halt.crossedBarrier);
        }
    }
    WG_TRY(focus, m_focus.withoutBranches());
    stop.description = describeStep(stepped, focus, stop.moved, halt.detail);
    if (const auto* stepping = std::get_if<Stepping>(&m_motion); stepping != nullptr && stepping->followsException)
        stop.description = "Stepped. An exception was thrown, and the program goes on here now that it is caught.";
    if (stepped && (!focus.gpu || focus.gpu->id() != *stepped))
        stop.lostThread = stepped;
    if (stepped)
        WG_CHECK(notePassedProbes(stop));
    return stopWith(stop);
}

Status RunControl::endMotion() {
    m_pauseWanted = false;
    m_nextLookDue.reset();
    m_hangs.endLooking();
    WG_CHECK(m_debugger.exceptions().stopWatchingCatches());
    if (const auto ended = std::exchange(m_motion, Continuing{}); const auto* toCursor = std::get_if<RunningTo>(&ended))
        WG_CHECK(m_debugger.breakpoints().remove(toCursor->number));
    return m_probing.noteStop();
}

RunControl::Outcome RunControl::stopWith(Stop stop) {
    WG_CHECK(endMotion());
    if (stop.reason != StopReason::Paused)
        m_waiting.markSelectedAsSeen();
    m_lastHit = stop.breakpoint ? stop.breakpoint : m_lastHit;
    WG_CHECK(noteDoubtfulLaunch(stop));
    WG_TRY(focus, m_focus.current());
    if (focus.gpu) {
        WG_TRY(module, m_debugger.modules().factsOf(focus.frame));
        if (module.hasSpoiltFrames)
            m_listener.found(spoiltFramesFinding(focus.gpu->kernel.name));
        if (!module.sources.empty())
            m_listener.sourcesBuilt(module.sources);
        stop.mayHoldOutput = module.prints && m_debugger.inferior().id() != 0;
    }
    stop.focus = std::move(focus);
    return std::optional(std::move(stop));
}

} // namespace warpglass::session
