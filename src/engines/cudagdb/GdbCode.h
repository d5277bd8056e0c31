#pragma once

#include "base/Result.h"
#include "engine/StopReader.h"
#include "engines/cudagdb/Disassembler.h"
#include "model/Fault.h"

#include <span>

namespace warpglass::cudagdb {

class MiChannel;
class GdbModules;

/// The instructions and the source lines at addresses of device code.
class GdbCode final : public engine::Code {
public:
    GdbCode(MiChannel& channel, GdbModules& modules) : m_channel(channel), m_modules(modules) {}

    Result<std::vector<Instruction>> functionAt(std::uint64_t address) override;
    Result<std::vector<std::vector<SourcePlace>>> placesAt(std::span<const std::uint64_t> addresses) override;
    Result<const Disassembly*> disassemble(std::uint64_t address) override {
        return m_disassembler.functionAt(address);
    }

private:
    MiChannel& m_channel;
    GdbModules& m_modules;
    Disassembler m_disassembler{m_channel, m_modules};
};

/// Takes the answer to `info line`.
std::vector<SourcePlace> decodePlaces(std::string_view text);

} // namespace warpglass::cudagdb
