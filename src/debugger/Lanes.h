#pragma once

#include "core/Values.h"
#include "debugger/Types.h"

namespace warpglass::debugger {

class MemoryGuard;
class MiChannel;
class Threads;

/// Reads expressions in many lanes, by switching the focus to each inside one batch of commands.
class Lanes {
public:
    struct Wanted {
        Warp warp;
        LaneMask lanes = 0;
    };

    /// The frame to read in each lane, so that a name means the same variable in all of them.
    struct FrameChoice {
        std::string function;     ///< Empty for any.
        std::optional<int> depth; ///< As `Threads::depth`, which tells recursive calls apart. Else the innermost.
    };

    Lanes(MiChannel& channel, const Threads& threads, MemoryGuard& guard)
        : m_channel(channel), m_threads(threads), m_guard(guard) {}

    /// Rewrites a user's expressions into what `read` takes, going by the selected thread.
    Result<std::vector<std::string>> prepare(const std::vector<std::string>& expressions);

    /// One row for each wanted lane, in order.
    Result<std::vector<LaneRow>> read(const std::vector<Wanted>& wanted, const std::vector<std::string>& expressions,
                                      const FrameChoice& choice);

    /// Lifts or restores the limits at which cuda-gdb cuts arrays and strings short.
    Status setWhole(bool whole);

private:
    struct Visit {
        std::string switchCommand;
        LaneRow* row = nullptr;
    };

    Result<std::vector<Visit>> readInnermost(const std::vector<Visit>& visits,
                                             const std::vector<std::string>& expressions, const FrameChoice& choice);
    Status readInCallers(const std::vector<Visit>& visits, const std::vector<std::string>& expressions,
                         const FrameChoice& choice);

    MiChannel& m_channel;
    const Threads& m_threads;
    MemoryGuard& m_guard;
};

} // namespace warpglass::debugger
