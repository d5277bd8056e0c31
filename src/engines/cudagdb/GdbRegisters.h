#pragma once

#include "engines/cudagdb/GdbModules.h"
#include "engines/cudagdb/GdbThreads.h"
#include "engines/cudagdb/MiChannel.h"
#include "model/MachineCode.h"

#include <array>

namespace warpglass::cudagdb {

class GdbRegisters {
public:
    GdbRegisters(MiChannel& channel, GdbThreads& threads, GdbModules& modules)
        : m_channel(channel), m_threads(threads), m_modules(modules) {}

    /// Implements `engine::Lanes::registers`.
    Result<std::vector<Register>> read(const std::optional<Warp>& warp);

private:
    /// Lists the selected thread's registers without values, keyed by cuda-gdb's register numbers.
    Result<std::map<std::size_t, Register>> list();

    MiChannel& m_channel;
    GdbThreads& m_threads;
    GdbModules& m_modules;
    std::array<std::vector<std::string>, 2> m_names; ///< The register names of the host and of the GPU.
};

} // namespace warpglass::cudagdb
