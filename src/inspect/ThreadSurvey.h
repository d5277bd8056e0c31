#pragma once

#include "engine/StopReader.h"
#include "explain/BarrierWaits.h"
#include "explain/WarpWaits.h"
#include "inspect/WarpWaitSurvey.h"
#include "model/Values.h"

#include <set>

namespace warpglass::inspect {

/// Tells where all the threads on the GPU are, and who waits for whom.
class ThreadSurvey {
public:
    /// In each list, those that are likeliest to be a hang come first.
    struct Waits {
        /// One for each block in which some threads stand at a barrier, and others do not or stand at another.
        std::vector<explain::BarrierWait> atBarriers;
        std::vector<explain::WarpWait> inWarps;
    };

    explicit ThreadSurvey(engine::StopReader& reader) : m_reader(reader) {}

    /// Drops what was found, as the GPU is about to run on.
    void forget() {
        m_barriers.clear();
        m_warpSyncs.clear();
    }

    /// The largest first. Waiting threads are told apart once `waits` has been called.
    Result<std::vector<ThreadGroup>> groups();
    Result<Waits> waits();
    /// The warps whose active lanes a barrier holds. Past one, that is only sure while others of the block are before
    /// it, or when they have stood there for long, as at a pause.
    Result<std::set<WarpSlot>> warpsAtBarriers(bool isPaused);

    /// Adds where its first awaited thread is, and selects that thread.
    Status lookAt(explain::BarrierWait& wait);

private:
    Result<std::vector<LaneRun>> runs();
    /// Also notes in `m_warpSyncs` where lanes stand in a shuffle or the like.
    Status findBarriers(const std::vector<LaneRun>& all, std::map<std::uint64_t, std::uint64_t>& barriers);
    std::optional<explain::BarrierWait> waitIn(std::span<const LaneRun> block) const;

    engine::StopReader& m_reader;
    std::map<std::uint64_t, std::uint64_t> m_barriers; ///< By the address at which they hold threads.
    std::map<std::uint64_t, std::uint64_t> m_starts;   ///< Of each barrier's function.
    std::map<std::uint64_t, explain::WarpSync> m_warpSyncs;
};

} // namespace warpglass::inspect
