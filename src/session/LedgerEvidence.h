#pragma once

#include "explain/FaultCause.h"
#include "session/LaunchFinder.h"
#include "session/ModuleShop.h"

namespace warpglass::session {

/// Adds to the evidence on a fault what the injected library has seen of the launch and of the program's memory.
class LedgerEvidence {
public:
    /// The library is null in a session that has none, and nothing is added then.
    LedgerEvidence(debugger::Debugger& debugger, InjectedLibrary* library, LaunchFinder& launches, ModuleShop& modules)
        : m_debugger(debugger), m_library(library), m_launches(launches), m_modules(modules) {}

    /// Call once the lanes' addresses are in the evidence.
    Status addTo(explain::FaultEvidence& evidence, KernelId grid);
    /// Whether the program has launched a kernel that it has not been seen to wait for.
    bool hasUnfinishedLaunch() const { return m_library != nullptr && !m_library->ledger().unfinished().empty(); }
    /// For a fault that cuda-gdb has ended the program for, and has not shown. Nothing if no kernel can be running.
    std::optional<Finding> hiddenFaultFinding();

private:
    Status addArguments(explain::FaultEvidence& evidence, const inject::Launched& launch);
    void addAllocation(explain::FaultEvidence& evidence, const std::optional<link::Allocation>& allocation);

    debugger::Debugger& m_debugger;
    InjectedLibrary* m_library;
    LaunchFinder& m_launches;
    ModuleShop& m_modules;
};

} // namespace warpglass::session
