#pragma once

#include "steering/ProbedModule.h"

namespace warpglass::steering {

/// The hits of probes that are yet to be reported.
///
/// cuda-gdb reports one warp at a `brkpt`, and lets the others pass when it resumes. A warp that has written its
/// record, but has not quite reached its `brkpt`, halts the program again when it does.
class ProbeHits {
public:
    struct Hit {
        ProbedModule* module = nullptr;
        probes::Hit record;
        bool isOutdated = false; ///< The probe's settings have changed since the hit.
        Warp warp;               ///< This is filled in when the hit is taken.
    };

    explicit ProbeHits(engine::StopReader& reader) : m_reader(reader) {}

    Status collect(ProbedModule& module);
    /// Notes that the selected warp is at a trap. If the warp has a hit, the trap is known to be a probe's.
    Status noteTrap();
    void outdate(const ProbedModule& module, probes::ProbeId probe);

    /// The engine has stopped this warp just before that breakpoint's probe, which must not report it again.
    void noteEarlyHit(const Warp& warp, BreakpointId id) { m_early.emplace(warp.kernel, warp.block, warp.index, id); }
    bool takeEarlyHit(const Warp& warp, BreakpointId id) {
        return m_early.erase({warp.kernel, warp.block, warp.index, id}) > 0;
    }

    /// Takes the selected warp's hit, if a probe has stopped that warp.
    Result<std::optional<Hit>> takeSelected();
    /// Takes the hit of any warp that a probe has stopped, trying the selected warp first.
    Result<std::optional<Hit>> takeNext();
    /// Takes the hits that a block has passed during a step, since a step does not stop at a `brkpt`.
    Result<std::vector<Hit>> takePassed(const LaneFocus& gpuFocus, std::uint32_t sinceRound);
    /// The round goes up with each `collect`, so that new hits can be told from old ones.
    std::uint32_t round() const { return m_round; }

private:
    struct Pending {
        Hit hit;
        std::uint32_t round = 0;
    };
    using Block = std::pair<std::uint64_t, BlockIdx>; ///< This is a grid's id and a block in it.

    Result<std::optional<Hit>> takeFor(const Warp& warp);

    engine::StopReader& m_reader;
    std::multimap<Block, Pending> m_pending;
    std::set<std::tuple<KernelId, BlockIdx, unsigned, BreakpointId>> m_early; ///< The number is the warp's index.
    std::uint32_t m_round = 0;
};

} // namespace warpglass::steering
