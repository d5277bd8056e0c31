#pragma once

#include "core/Values.h"
#include "debugger/Types.h"

namespace warpglass::debugger {

class KernelNames;
class MemoryGuard;
class MiChannel;
struct Reply;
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

    Lanes(MiChannel& channel, const Threads& threads, MemoryGuard& guard, KernelNames& names)
        : m_channel(channel), m_threads(threads), m_guard(guard), m_names(names) {}

    /// Rewrites a user's expressions into what `read` takes, going by the selected thread.
    Result<std::vector<std::string>> prepare(const std::vector<std::string>& expressions);

    /// One row for each wanted lane, in order.
    Result<std::vector<LaneRow>> read(const std::vector<Wanted>& wanted, const std::vector<std::string>& expressions,
                                      const FrameChoice& choice);

    /// What the kernel's parameters hold in one lane, with no expressions. The selection is put back.
    /// Nothing while the lane is in the kernel's prologue, which is still copying them to their places.
    Result<std::optional<std::vector<Variable>>> kernelArguments(WarpSlot slot, unsigned lane);

    /// Lifts or restores the limits at which cuda-gdb cuts arrays and strings short.
    Status setWhole(bool whole);

private:
    struct Visit {
        std::string switchCommand;
        LaneRow* row = nullptr;
        Frame frame; ///< The one that is read, once it has been found.
    };

    /// A value that has to be read again with another expression, as its variable is not where cuda-gdb looks.
    struct Correction {
        Visit visit;
        std::size_t column = 0;
        std::string expression;
    };

    Status readCorrections();
    Status takeValues(const Visit& visit, const Reply* reply, const std::vector<std::string>& expressions);
    Result<std::vector<Visit>> readInnermost(const std::vector<Visit>& visits,
                                             const std::vector<std::string>& expressions, const FrameChoice& choice);
    Status readInCallers(const std::vector<Visit>& visits, const std::vector<std::string>& expressions,
                         const FrameChoice& choice);

    MiChannel& m_channel;
    const Threads& m_threads;
    MemoryGuard& m_guard;
    KernelNames& m_names;
    std::vector<Correction> m_corrections; ///< Of the read that is under way.
};

} // namespace warpglass::debugger
