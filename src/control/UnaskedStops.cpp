#include "control/UnaskedStops.h"

#include "base/Text.h"
#include "control/StopWording.h"
#include "inspect/FaultInquiry.h"

#include <algorithm>

namespace warpglass::control {

Result<Stop> UnaskedStops::atFault(const Halt& halt) {
    m_apiErrors.calls().noteFault();
    WG_TRY(finding, m_probes.ownFault(halt));
    if (finding) {
        m_listener.found(*finding);
        return Stop{.reason = StopReason::Fault, .description = finding->message};
    }
    auto stop = unaskedStop(halt);
    if (const auto gpuFocus = m_reader.threads().selection().gpu) {
        WG_TRY(verdict, inspect::inquireIntoFault(m_reader, std::bind_front(&LedgerEvidence::addTo, &m_ledger), halt));
        WG_TRY(warp, m_reader.gpu().warpOf(*gpuFocus));
        if (verdict.culprit)
            WG_CHECK(m_reader.threads().selectLane(
                gpuFocus->slot, static_cast<unsigned>(flatten(*verdict.culprit, warp.blockDim) % lanesPerWarp)));
        m_listener.found(verdict.finding);
        stop.fault = std::move(verdict.fault);
    } else {
        m_listener.found({FindingCode::DeviceFault,
                          concat("The GPU reported \"", halt.detail, "\", and no thread of it is left."),
                          "Compute Sanitizer checks each access, and names the thread."});
    }
    WG_CHECK(m_focus.settleOnUserCode());
    return stop;
}

Result<Stop> UnaskedStops::atSignal(const Halt& halt) {
    WG_CHECK(m_apiErrors.noteSignal(halt));
    auto stop = unaskedStop(halt);
    WG_TRY(frames, halt.detail.starts_with("SIGABRT") ? m_reader.threads().stack() : std::vector<Frame>());
    if (std::ranges::any_of(frames, [](const Frame& each) { return isTerminating(each.function); })) {
        WG_TRY(kernels, m_reader.gpu().kernels());
        WG_TRY(thrown, anyResident(kernels) ? std::optional<ThrownException>() : m_debuggee.exceptions().current());
        stop.description = describeTermination(thrown, halt.detail);
    }
    WG_CHECK(m_focus.settleOnUserCode());
    return stop;
}

Result<Stop> UnaskedStops::at(const Halt& halt) {
    WG_CHECK(m_focus.settleOnUserCode());
    return unaskedStop(halt);
}

} // namespace warpglass::control
