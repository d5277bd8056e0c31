#pragma once

#include "core/Values.h"
#include "debugger/Debugger.h"
#include "explain/BarrierWaits.h"

#include <set>

namespace warpglass::session {

/// Tells where all the threads on the GPU are, and who waits for whom.
class ThreadSurvey {
public:
    explicit ThreadSurvey(debugger::Debugger& debugger) : m_debugger(debugger) {}

    /// Call when the GPU runs on.
    void forget() { m_barriers.clear(); }

    /// The largest first. Waiting threads are told apart once `waits` has been called.
    Result<std::vector<ThreadGroup>> groups();
    /// One for each block in which some threads stand at a barrier, and others do not or stand at another.
    Result<std::vector<explain::BarrierWait>> waits();
    /// The warps whose active lanes a barrier holds. Past one, that is only sure while others of the block are before
    /// it, or when they have stood there for long, as at a pause.
    Result<std::set<debugger::WarpSlot>> warpsAtBarriers(bool isPaused);

    /// Adds where its first awaited thread is, and selects that thread.
    Status lookAt(explain::BarrierWait& wait);

private:
    /// Lanes of a warp that are at one address, which is 0 if it was not read.
    struct Run {
        const debugger::Warp* warp = nullptr;
        debugger::LaneMask lanes = 0;
        std::uint64_t pc = 0;
    };

    Result<std::vector<Run>> runs();
    Status findBarriers(const std::vector<Run>& all, std::map<std::uint64_t, std::uint64_t>& barriers);
    std::optional<explain::BarrierWait> waitIn(std::span<const Run> block) const;

    debugger::Debugger& m_debugger;
    std::map<std::uint64_t, std::uint64_t> m_barriers; ///< By the address at which they hold threads.
    std::map<std::uint64_t, std::uint64_t> m_starts;   ///< Of each barrier's function.
};

} // namespace warpglass::session
