#pragma once

#include "steering/ProbedModule.h"

namespace warpglass::steering {

/// The hits of probes that are yet to be reported.
///
/// cuda-gdb tells of one warp at a `brkpt`, and lets the others pass unseen when it resumes. A warp that has written
/// its record, but has not quite reached its `brkpt`, halts the program again when it does.
class ProbeHits {
public:
    struct Hit {
        ProbedModule* module = nullptr;
        probes::Hit record;
        bool isOutdated = false; ///< Its probe has been changed since.
        Warp warp;               ///< Once it is taken.
    };

    explicit ProbeHits(engine::StopReader& reader) : m_reader(reader) {}

    Status collect(ProbedModule& module);
    /// Takes a halt of the selected warp at a trap. If that warp has a hit, its place needs no looking up.
    Status noteTrap();
    void outdate(const ProbedModule& module, probes::ProbeId probe);

    /// The engine has stopped this warp just before that breakpoint's probe, which must not report it again.
    void noteEarlyHit(const Warp& warp, BreakpointId id) { m_early.emplace(warp.kernel, warp.block, warp.index, id); }
    bool takeEarlyHit(const Warp& warp, BreakpointId id) {
        return m_early.erase({warp.kernel, warp.block, warp.index, id}) > 0;
    }

    /// That of the selected warp, if a probe has stopped it.
    Result<std::optional<Hit>> takeSelected();
    /// That of any warp that a probe has stopped, the selected one first.
    Result<std::optional<Hit>> takeNext();
    /// Those that the selected warp's block has left behind: a step passes a `brkpt` without a word.
    Result<std::vector<Hit>> takePassed(const LaneFocus& gpuFocus, std::uint32_t sinceRound);
    /// Goes up with each `collect`, so that new hits can be told from old.
    std::uint32_t round() const { return m_round; }

private:
    struct Pending {
        Hit hit;
        std::uint32_t round = 0;
    };
    using Block = std::pair<std::uint64_t, BlockIdx>; ///< With its grid.

    Result<std::optional<Hit>> takeFor(const Warp& warp);

    engine::StopReader& m_reader;
    std::multimap<Block, Pending> m_pending;
    std::set<std::tuple<KernelId, BlockIdx, unsigned, BreakpointId>> m_early; ///< With the warp's index.
    std::uint32_t m_round = 0;
};

} // namespace warpglass::steering
