#pragma once

#include "core/Values.h"
#include "debugger/Debugger.h"
#include "explain/BarrierWaits.h"
#include "explain/WarpWaits.h"

#include <set>

namespace warpglass::session {

/// Tells where all the threads on the GPU are, and who waits for whom.
class ThreadSurvey {
public:
    /// In each list, those that are likeliest to be a hang come first.
    struct Waits {
        /// One for each block in which some threads stand at a barrier, and others do not or stand at another.
        std::vector<explain::BarrierWait> atBarriers;
        std::vector<explain::WarpWait> inWarps;
    };

    explicit ThreadSurvey(debugger::Debugger& debugger) : m_debugger(debugger) {}

    /// Call when the GPU runs on.
    void forget() {
        m_barriers.clear();
        m_warpSyncs.clear();
    }

    /// The largest first. Waiting threads are told apart once `waits` has been called.
    Result<std::vector<ThreadGroup>> groups();
    Result<Waits> waits();
    /// The warps whose active lanes a barrier holds. Past one, that is only sure while others of the block are before
    /// it, or when they have stood there for long, as at a pause.
    Result<std::set<debugger::WarpSlot>> warpsAtBarriers(bool isPaused);

    /// Adds where its first awaited thread is, and selects that thread.
    Status lookAt(explain::BarrierWait& wait);
    /// Adds where both sides are. It selects a waiting lane in a deadlock, and otherwise an awaited one.
    Status lookAt(explain::WarpWait& wait);

private:
    /// Lanes of a warp that are at one address, which is 0 if it was not read.
    struct Run {
        const debugger::Warp* warp = nullptr;
        debugger::LaneMask lanes = 0;
        std::uint64_t pc = 0;
    };

    Result<std::vector<Run>> runs();
    /// Also notes in `m_warpSyncs` where lanes stand in a shuffle or the like.
    Status findBarriers(const std::vector<Run>& all, std::map<std::uint64_t, std::uint64_t>& barriers);
    std::optional<explain::BarrierWait> waitIn(std::span<const Run> block) const;
    Result<std::vector<explain::WarpWait>> warpWaitsIn(const std::vector<Run>& all);
    Result<std::uint32_t> maskOf(const Run& run, const explain::WarpSync& sync);
    Result<debugger::WarpSlot> slotOf(KernelId kernel, const BlockIdx& block, unsigned warpIndex);

    debugger::Debugger& m_debugger;
    std::map<std::uint64_t, std::uint64_t> m_barriers; ///< By the address at which they hold threads.
    std::map<std::uint64_t, std::uint64_t> m_starts;   ///< Of each barrier's function.
    std::map<std::uint64_t, explain::WarpSync> m_warpSyncs;
};

} // namespace warpglass::session
