#pragma once

#include "breakpoints/WaitingWarps.h"
#include "steering/ProbeSteering.h"

namespace warpglass::steering {

/// Interprets the halts of probes: which breakpoint or watchpoint a warp has hit, and whether a probe caused a fault.
class ProbeStops {
public:
    /// This is a hit that the user should see.
    struct Hit {
        TrackedBreakpoint* entry = nullptr;
        WarpSlot slot;
        unsigned lane = 0;
        std::optional<Stop> write; ///< Only the hit of a watchpoint has this.
        bool isArrival = false;    ///< The hit ends a run to a block.
    };

    enum class Among { SelectedWarp, AllWarps };

    ProbeStops(const ProbeSteering::Parts& parts, ProbeSteering& steering)
        : m_reader(parts.reader), m_listener(parts.listener), m_table(parts.table), m_rebuilder(parts.rebuilder),
          m_hits(parts.hits), m_steering(steering) {}

    /// Reads the hits that are new at a halt.
    Status collect(const Halt& halt);
    Result<std::optional<Hit>> nextHit(Among among, breakpoints::WaitingWarps& tester);
    /// Returns whether a warp at that address has been stopped by a probe.
    Result<bool> holdsWarpsAt(std::uint64_t pc);

    /// Notes which probes serve breakpoints, as the whole GPU is about to run on.
    void noteActiveProbes();
    void forgetActiveProbes() { m_activeProbes.clear(); }
    /// Adds to the evidence of their breakpoints whether any thread has passed those probes.
    void noteReached();
    /// Returns whether a warp waits in a probe that no longer serves its breakpoint. The engine would miss that warp.
    Result<bool> isLeftInProbe(const TrackedBreakpoint& entry, std::uint64_t pc);

    void beginStep() { m_stepRound = m_hits.round(); }
    /// Returns the hits that the selected block has passed since `beginStep`.
    Result<std::vector<Hit>> passedInStep(breakpoints::WaitingWarps& tester);
    /// The engine has stopped the selected warp at that breakpoint, and a probe just after it must not report it again.
    Status noteEarlyHit(const TrackedBreakpoint& entry);

    /// Returns a finding if a probe, and not the program, caused this GPU fault.
    Result<std::optional<Finding>> ownFault(const Halt& halt);
    /// Takes a GPU fault that the driver has told the program of, which the engine does not always stop at.
    void noteReportedFault(const std::string& fault);

private:
    struct ActiveProbe {
        BreakpointId breakpoint{};
        ProbedModule* module = nullptr;
        const ProbedModule::Slot* slot = nullptr;
    };

    Result<std::optional<Hit>> accept(const ProbeHits::Hit& hit, breakpoints::WaitingWarps& tester);

    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    BreakpointTable& m_table;
    ModuleRebuilder& m_rebuilder;
    ProbeHits& m_hits;
    ProbeSteering& m_steering;
    std::vector<ActiveProbe> m_activeProbes; ///< These are the probes as they were when the GPU last ran.
    std::uint32_t m_stepRound = 0;
    bool m_faultIsKnown = false;
};

} // namespace warpglass::steering
