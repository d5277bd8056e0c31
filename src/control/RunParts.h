#pragma once

#include "control/BreakpointHits.h"
#include "control/ParentGrids.h"
#include "control/UnaskedStops.h"
#include "inspect/Hangs.h"
#include "steering/LibraryServer.h"

namespace warpglass::control {

/// Owns the parts of one live run, and wires them together. Each part uses only those that are declared above it.
struct RunParts {
    struct Setup {
        Launch launch;
        breakpoints::CdpGuard::Setup guard;
        steering::ProbeSteering::Setup probing;
        bool listsLaunches = false;
    };

    /// The library is null in a session that has none.
    RunParts(engine::Debuggee& ofEngine, engine::Listener& toFrontEnd, std::unique_ptr<link::InjectedLibrary> injected,
             steering::ModuleRebuilder::Tools tools, Setup setup, explain::Samples samples)
        : debuggee(ofEngine), listener(toFrontEnd), library(std::move(injected)),
          guard(debuggee, listener, std::move(setup.guard)), rebuilder(debuggee, guard, listener, std::move(tools)),
          probes(forProbes, std::move(setup.probing)), apiErrors(reader, listener, setup.launch.program),
          hangs(reader, listener, samples) {}

    engine::Debuggee& debuggee;
    engine::Listener& listener;
    engine::StopReader& reader = debuggee.reader();
    std::unique_ptr<link::InjectedLibrary> library;
    link::LaunchFinder launches{reader, library.get()};
    inspect::FocusControl focus{reader};

    breakpoints::CdpGuard guard;
    breakpoints::BreakpointTable table{debuggee, listener};
    breakpoints::HaltSettings halts{table};
    breakpoints::BreakpointAssessor assessor{debuggee, table, guard, listener};
    breakpoints::BreakpointInstaller installer{debuggee, table, assessor, halts};

    steering::ModuleRebuilder rebuilder;
    steering::ProbeHits probeHits{reader};
    steering::ProbeSteering::Parts forProbes{reader,    listener,  table,    installer,    halts,
                                             rebuilder, probeHits, launches, library.get()};
    steering::ProbeSteering probes;
    steering::ProbeStops probeStops{forProbes, probes};
    steering::LibraryServer libraryServer{forProbes, probes, probeStops};

    ApiErrors apiErrors;
    LedgerEvidence ledger{reader, library.get(), launches, rebuilder};
    ParentGrids parents{debuggee};
    inspect::Hangs hangs;
    BreakpointHits hits{forProbes, probeStops, focus};
    UnaskedStops unasked{debuggee, listener, focus, probeStops, apiErrors, ledger};
};

} // namespace warpglass::control
