#pragma once

#include "debugger/Types.h"

#include <map>

namespace warpglass::debugger {

class Memory;
class MiChannel;

/// Makes a host thread that stands at a breakpoint at the start of a function call another one first.
///
/// cuda-gdb's own calls fail if anything else halts the program meanwhile, as a kernel may. A detour is made by
/// letting the program run as usual, and ends with another halt at the same breakpoint. Only for functions whose
/// arguments are all integers or pointers.
class Detours {
public:
    Detours(MiChannel& channel, Memory& memory) : m_channel(channel), m_memory(memory) {}

    /// The halted thread must be selected. The program is then to be resumed, and not stepped.
    Status begin(const Halt& halt, std::string_view function, const std::vector<std::int64_t>& arguments);
    /// If this halt ends a detour, puts the thread back as it was and gives what the function returned.
    Result<std::optional<std::uint64_t>> finish(const Halt& halt);
    bool isUnderWay() const { return !m_detours.empty(); }

private:
    struct Detour {
        std::uint64_t address = 0;
        std::vector<std::string> undo;
    };

    Status assign(const std::vector<std::string>& assignments);

    MiChannel& m_channel;
    Memory& m_memory;
    std::map<int, Detour> m_detours; ///< By host thread.
};

} // namespace warpglass::debugger
