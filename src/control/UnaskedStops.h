#pragma once

#include "control/ApiErrors.h"
#include "control/LedgerEvidence.h"
#include "inspect/FocusControl.h"
#include "steering/ProbeStops.h"

namespace warpglass::control {

/// Explains the halts that no breakpoint or step has asked for, and moves the focus to the code that matters there.
class UnaskedStops {
public:
    UnaskedStops(engine::Debuggee& debuggee, engine::Listener& listener, inspect::FocusControl& focus,
                 steering::ProbeStops& probes, ApiErrors& apiErrors, LedgerEvidence& ledger)
        : m_debuggee(debuggee), m_reader(debuggee.reader()), m_listener(listener), m_focus(focus), m_probes(probes),
          m_apiErrors(apiErrors), m_ledger(ledger) {}

    Result<Stop> atFault(const Halt& halt);
    /// An abort inside `std::terminate` is described by the exception that has led to it.
    Result<Stop> atSignal(const Halt& halt);
    /// Explains a pause, a trap in the program or a failed call.
    Result<Stop> at(const Halt& halt);

private:
    engine::Debuggee& m_debuggee;
    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    inspect::FocusControl& m_focus;
    steering::ProbeStops& m_probes;
    ApiErrors& m_apiErrors;
    LedgerEvidence& m_ledger;
};

} // namespace warpglass::control
