#pragma once

#include "explain/FaultCause.h"
#include "link/LaunchFinder.h"
#include "steering/ModuleRebuilder.h"

namespace warpglass::control {

/// Adds to the evidence on a fault what the injected library has seen of the launch and of the program's memory.
class LedgerEvidence {
public:
    /// The library is null in a session that has none, and nothing is added then.
    LedgerEvidence(engine::StopReader& reader, link::InjectedLibrary* library, link::LaunchFinder& launches,
                   steering::ModuleRebuilder& modules)
        : m_reader(reader), m_library(library), m_launches(launches), m_modules(modules) {}

    /// As `inspect::AddHistory`.
    Status addTo(explain::FaultEvidence& evidence, KernelId grid);
    /// Whether the program has launched a kernel that it has not been seen to wait for.
    bool hasUnfinishedLaunch() const { return m_library != nullptr && !m_library->ledger().unfinished().empty(); }
    /// For a fault that cuda-gdb has ended the program for, and has not shown. Nothing if no kernel can be running.
    std::optional<Finding> hiddenFaultFinding();

private:
    Status addArguments(explain::FaultEvidence& evidence, const inject::Launched& launch);
    void addAllocation(explain::FaultEvidence& evidence, const std::optional<link::Allocation>& allocation);

    engine::StopReader& m_reader;
    link::InjectedLibrary* m_library;
    link::LaunchFinder& m_launches;
    steering::ModuleRebuilder& m_modules;
};

} // namespace warpglass::control
