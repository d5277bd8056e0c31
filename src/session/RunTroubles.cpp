// The part of `RunControl` for the halts that no breakpoint has asked for.
#include "session/RunControl.h"

#include "core/Text.h"
#include "session/FaultInquiry.h"
#include "session/StopWording.h"

namespace warpglass::session {

using debugger::Halt;

RunControl::Outcome RunControl::onApiError(const Halt& halt) {
    const bool isOurs = m_breakpoints.haltsForErrorReports();
    WG_TRY(isFinal, m_apiErrors.noteHalt(halt));
    if (!m_apiErrors.wantsHalts())
        m_breakpoints.endErrorReports();
    auto* entry = m_breakpoints.findEnabled(BreakpointKind::ApiError);
    // Otherwise the user has asked for the halt in cuda-gdb's console.
    const bool stops = entry != nullptr ? isFinal && m_breakpoints.countHit(*entry) : !isOurs;
    return stops ? stopUnasked(halt) : carryOn();
}

RunControl::Outcome RunControl::onPause() {
    constexpr std::chrono::milliseconds moment{250};
    // To let a step or a console command run on would move the user's thread.
    WG_TRY(looksAgain, std::holds_alternative<Continuing>(m_motion) ? m_hangs.wantsAnotherLook() : false);
    if (!looksAgain)
        return stopUnasked({.cause = Halt::Cause::Interrupt});
    m_pauseWanted = false;
    m_nextLookDue = std::chrono::steady_clock::now() + moment;
    return advance();
}

RunControl::Outcome RunControl::onFault(const Halt& halt) {
    m_apiErrors.calls().noteFault();
    WG_TRY(finding, m_probing.ownFault(halt));
    if (finding) {
        m_listener.found(*finding);
        return stopWith({.reason = StopReason::Fault, .description = finding->message});
    }
    auto stop = unaskedStop(halt);
    if (const auto seat = m_debugger.threads().selection().gpu) {
        WG_TRY(verdict, inquireIntoFault(m_debugger, m_ledger, halt));
        WG_TRY(warp, m_debugger.gpu().warpOf(*seat));
        if (verdict.culprit)
            WG_CHECK(m_debugger.threads().selectLane(
                seat->slot, static_cast<unsigned>(flatten(*verdict.culprit, warp.blockDim) % lanesPerWarp)));
        m_listener.found(verdict.finding);
        stop.fault = std::move(verdict.fault);
    } else {
        m_listener.found({FindingCode::DeviceFault,
                          concat("The GPU reported \"", halt.detail, "\", and no thread of it is left."),
                          "Compute Sanitizer checks each access, and names the thread."});
    }
    WG_CHECK(m_focus.settleOnUserCode());
    return stopWith(stop);
}

RunControl::Outcome RunControl::stopUnasked(const Halt& halt) {
    WG_CHECK(m_focus.settleOnUserCode());
    return stopWith(unaskedStop(halt));
}

} // namespace warpglass::session
