#pragma once

#include "core/MachineCode.h"
#include "core/Result.h"
#include "debugger/Types.h"

#include <array>

namespace warpglass::debugger {

class MiChannel;
class Modules;
class Threads;

class Registers {
public:
    Registers(MiChannel& channel, Threads& threads, Modules& modules)
        : m_channel(channel), m_threads(threads), m_modules(modules) {}

    /// Those of the selected thread, or with a warp, of each of its lanes. On the GPU they are the innermost frame's.
    Result<std::vector<Register>> read(const std::optional<Warp>& warp);

private:
    /// By cuda-gdb's numbers.
    Result<std::map<std::size_t, Register>> list();

    MiChannel& m_channel;
    Threads& m_threads;
    Modules& m_modules;
    std::array<std::vector<std::string>, 2> m_names; ///< The host's and the GPU's.
};

} // namespace warpglass::debugger
