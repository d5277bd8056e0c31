#pragma once

#include "base/Result.h"
#include "model/Halt.h"
#include "model/MachineCode.h"

#include <array>

namespace warpglass::cudagdb {

class MiChannel;
class GdbModules;
class GdbThreads;

class GdbRegisters {
public:
    GdbRegisters(MiChannel& channel, GdbThreads& threads, GdbModules& modules)
        : m_channel(channel), m_threads(threads), m_modules(modules) {}

    /// Those of the selected thread, or with a warp, of each of its lanes. On the GPU they are the innermost frame's.
    Result<std::vector<Register>> read(const std::optional<Warp>& warp);

private:
    /// By cuda-gdb's numbers.
    Result<std::map<std::size_t, Register>> list();

    MiChannel& m_channel;
    GdbThreads& m_threads;
    GdbModules& m_modules;
    std::array<std::vector<std::string>, 2> m_names; ///< The host's and the GPU's.
};

} // namespace warpglass::cudagdb
