#pragma once

#include "engine/StopReader.h"
#include "engines/cudagdb/ExpressionRouter.h"
#include "engines/cudagdb/GdbRegisters.h"
#include "engines/cudagdb/GdbThreads.h"
#include "engines/cudagdb/KernelNames.h"
#include "engines/cudagdb/MemoryGuard.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

/// Reads expressions in many lanes, by switching the focus to each inside one batch of commands.
class GdbLanes final : public engine::Lanes {
public:
    GdbLanes(MiChannel& channel, engine::StopReader& reader, GdbThreads& threads, MemoryGuard& guard,
             KernelNames& names, GdbModules& modules, ExpressionRouter& router)
        : m_channel(channel), m_reader(reader), m_threads(threads), m_guard(guard), m_names(names), m_router(router),
          m_registers(channel, threads, modules) {}

    Result<std::vector<std::string>> prepare(const std::vector<std::string>& expressions) override;
    Result<std::vector<LaneRow>> read(const std::vector<Wanted>& wanted, const std::vector<std::string>& expressions,
                                      const FrameChoice& choice) override;
    Result<std::optional<std::vector<Variable>>> kernelArguments(WarpSlot slot, unsigned lane) override;
    Result<std::vector<Register>> registers(const std::optional<Warp>& warp) override { return m_registers.read(warp); }

private:
    struct Visit {
        WarpSlot slot;
        unsigned lane = 0;
        GpuThread thread;
        LaneRow* row = nullptr;
        Frame frame; ///< The frame to read in, once it has been found.

        std::string switchCommand() const { return GdbThreads::switchCommand(slot, lane); }
    };

    /// A value that has to be read again with another expression, as its variable is not where cuda-gdb looks.
    struct Correction {
        Visit visit;
        std::size_t column = 0;
        std::string expression;
    };

    /// The state of the read that is under way.
    struct Reading {
        std::vector<std::string> forCudaGdb; ///< The expressions that go out along with each switch.
        std::map<std::tuple<std::uint64_t, int, std::string>, std::shared_ptr<const inspect::Understood>> understood;
        std::vector<Correction> corrections;
        std::vector<inspect::LaneValue> forEngine;
    };

    Result<bool> isTakenInSelected(const std::string& expression);
    Result<std::shared_ptr<const inspect::Understood>> understand(const std::string& expression, const Frame& frame);
    Status takeValue(const Visit& visit, std::size_t column, const std::string& expression,
                     const std::optional<Value>& fromCudaGdb);
    Status finishReading();
    Status takeValues(const Visit& visit, const Reply* reply, const std::vector<std::string>& expressions);
    Result<std::vector<Visit>> readInnermost(const std::vector<Visit>& visits,
                                             const std::vector<std::string>& expressions, const FrameChoice& choice);
    Status readInCallers(const std::vector<Visit>& visits, const std::vector<std::string>& expressions,
                         const FrameChoice& choice);

    MiChannel& m_channel;
    engine::StopReader& m_reader;
    const GdbThreads& m_threads;
    MemoryGuard& m_guard;
    KernelNames& m_names;
    ExpressionRouter& m_router;
    GdbRegisters m_registers;
    Reading m_reading;
};

} // namespace warpglass::cudagdb
