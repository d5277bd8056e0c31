#pragma once

#include "engine/StopReader.h"
#include "engines/cudagdb/GdbRegisters.h"
#include "engines/cudagdb/GdbThreads.h"
#include "engines/cudagdb/KernelNames.h"
#include "engines/cudagdb/MemoryGuard.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

/// Reads expressions in many lanes, by switching the focus to each inside one batch of commands.
class GdbLanes final : public engine::Lanes {
public:
    GdbLanes(MiChannel& channel, GdbThreads& threads, MemoryGuard& guard, KernelNames& names, GdbModules& modules)
        : m_channel(channel), m_threads(threads), m_guard(guard), m_names(names),
          m_registers(channel, threads, modules) {}

    Result<std::vector<std::string>> prepare(const std::vector<std::string>& expressions) override;
    Result<std::vector<LaneRow>> read(const std::vector<Wanted>& wanted, const std::vector<std::string>& expressions,
                                      const FrameChoice& choice) override;
    Result<std::optional<std::vector<Variable>>> kernelArguments(WarpSlot slot, unsigned lane) override;
    Status setUnabridged(bool whole) override;
    Result<std::vector<Register>> registers(const std::optional<Warp>& warp) override { return m_registers.read(warp); }

private:
    struct Visit {
        std::string switchCommand;
        LaneRow* row = nullptr;
        Frame frame; ///< The frame to read in, once it has been found.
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
    const GdbThreads& m_threads;
    MemoryGuard& m_guard;
    KernelNames& m_names;
    GdbRegisters m_registers;
    std::vector<Correction> m_corrections; ///< They belong to the read that is under way.
};

} // namespace warpglass::cudagdb
