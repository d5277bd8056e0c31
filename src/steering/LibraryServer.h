#pragma once

#include "steering/ProbeStops.h"

namespace warpglass::steering {

/// Answers what the injected library asks: a module's replacement, a launch limit's turn, and the last look at the GPU.
class LibraryServer {
public:
    LibraryServer(const ProbeSteering::Parts& parts, ProbeSteering& steering, ProbeStops& stops);

    /// Serves what has been asked so far. True when the program must halt before it can be answered, which
    /// `ProbeSteering::sync` then does at that halt.
    Result<bool> serveAll();
    Status serve(const inject::Message& request);
    /// Does what had to wait for a halt.
    Status noteHalt(const Halt& halt);

private:
    Status serveLoad(const inject::ModuleOffered& offer);
    /// Answers at once unless steering has found something to change that only a halted program allows.
    Status answerOnceSteered(const std::function<Result<inject::Answer>()>& answer);
    void noteLibraryLost();

    engine::Listener& m_listener;
    BreakpointTable& m_table;
    ModuleRebuilder& m_rebuilder;
    link::LaunchFinder& m_launches;
    link::InjectedLibrary* m_library;
    ProbeSteering& m_steering;
    ProbeStops& m_stops;
    bool m_isLastLookDue = false;
};

} // namespace warpglass::steering
