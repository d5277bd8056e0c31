#pragma once

#include "model/MachineCode.h"

namespace warpglass::cudagdb {

class MiChannel;
class GdbModules;

/// Whole functions of the host or the GPU, with their source lines and PTX.
class Disassembler {
public:
    Disassembler(MiChannel& channel, GdbModules& modules) : m_channel(channel), m_modules(modules) {}

    /// The function that holds an address, or its `problem`. The pointer holds until the next call.
    Result<const Disassembly*> functionAt(std::uint64_t address);

private:
    Result<Disassembly> read(std::uint64_t address);

    MiChannel& m_channel;
    GdbModules& m_modules;
    Disassembly m_last;
    std::string m_lastHome; ///< Another module may come to lie at the same address.
};

} // namespace warpglass::cudagdb
