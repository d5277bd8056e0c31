#pragma once

#include "core/Fault.h"
#include "core/Result.h"

#include <span>

namespace warpglass::debugger {

class MiChannel;
class Modules;

/// The instructions and the source lines at addresses of device code.
class CodeView {
public:
    CodeView(MiChannel& channel, Modules& modules) : m_channel(channel), m_modules(modules) {}

    /// The whole function that holds an address. Empty when cuda-gdb cannot disassemble it. The first call for a
    /// function takes about half a second.
    Result<std::vector<Instruction>> functionAt(std::uint64_t address);
    /// For each address, its line and then the lines that it was inlined at. None is empty.
    Result<std::vector<std::vector<SourcePlace>>> placesAt(std::span<const std::uint64_t> addresses);

private:
    MiChannel& m_channel;
    Modules& m_modules;
};

/// Takes the answer to `info line`.
std::vector<SourcePlace> decodePlaces(std::string_view text);

} // namespace warpglass::debugger
