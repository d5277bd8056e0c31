#pragma once

#include "engine/StopReader.h"
#include "engines/cudagdb/GdbModules.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

/// Disassembles functions of the host or the GPU, and finds the source lines at addresses.
class GdbCode final : public engine::Code {
public:
    GdbCode(MiChannel& channel, GdbModules& modules) : m_channel(channel), m_modules(modules) {}

    Result<std::vector<Instruction>> functionAt(std::uint64_t address) override;
    Result<std::vector<std::vector<SourcePlace>>> placesAt(std::span<const std::uint64_t> addresses) override;
    Result<const Disassembly*> disassemble(std::uint64_t address) override;

private:
    Result<Disassembly> readListing(std::uint64_t address);

    MiChannel& m_channel;
    GdbModules& m_modules;
    Disassembly m_last;          ///< The function that `disassemble` returned last.
    platform::Path m_lastModule; ///< Its module. Another module may later be loaded at the same address.
};

} // namespace warpglass::cudagdb
