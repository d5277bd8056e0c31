#pragma once

#include "steering/ProbeStops.h"

namespace warpglass::steering {

/// Answers the injected library, which waits when a module loads, when a limited launch comes, and before the program
/// releases the GPU. A halt at that last moment is called the final read.
class LibraryServer {
public:
    LibraryServer(const ProbeSteering::Parts& parts, ProbeSteering& steering, ProbeStops& stops);

    /// Serves the pending requests. Returns true if an answer is held until the program halts, when
    /// `ProbeSteering::sync` releases it.
    Result<bool> serveAll();
    Status serve(const inject::Message& request);
    /// Does the work for the library that needs a halted program.
    Status noteHalt(const Halt& halt);

private:
    Status serveLoad(const inject::ModuleOffered& offer);
    /// Answers at once, unless probes or breakpoints need a change that can only be made at a halt.
    Status answerOnceSteered(const std::function<Result<inject::Answer>()>& answer);
    void noteLibraryLost();

    engine::Listener& m_listener;
    BreakpointTable& m_table;
    ModuleRebuilder& m_rebuilder;
    link::LaunchFinder& m_launches;
    link::InjectedLibrary* m_library;
    ProbeSteering& m_steering;
    ProbeStops& m_stops;
    bool m_isFinalReadDue = false;
};

} // namespace warpglass::steering
