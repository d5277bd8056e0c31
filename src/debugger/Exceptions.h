#pragma once

#include "debugger/Types.h"

namespace warpglass::debugger {

class Breakpoints;
class Memory;
class MiChannel;

struct ThrownException {
    std::string type;
    std::optional<std::string> what; ///< Only for a type that derives from `std::exception`.
};

/// The C++ exceptions of host code, through the functions and tables of the Itanium C++ ABI.
class Exceptions {
public:
    Exceptions(MiChannel& channel, Breakpoints& breakpoints, Memory& memory)
        : m_channel(channel), m_breakpoints(breakpoints), m_memory(memory) {}

    /// Halts a host thread whenever it enters a `catch`.
    ///
    /// cuda-gdb follows an exception out of a stepped call only through a hook in libgcc, and Debian's libgcc_s has
    /// no symbol or probe for that hook. Without this breakpoint the step would never end.
    Status watchCatches(int hostThread);
    Status stopWatchingCatches();
    /// At such a halt, frame 1 is the function that has the `catch`.
    bool isCatch(const Halt& halt) const { return m_catchBreakpoint && halt.breakpoint == *m_catchBreakpoint; }

    /// The exception that the selected host thread is handling, as it is inside `std::terminate`. This calls functions
    /// in the program, so no kernel may be running.
    Result<std::optional<ThrownException>> current();

private:
    Result<ThrownException> readCurrent();
    Result<std::uint64_t> wordAt(std::uint64_t address);
    Result<std::string> textAt(std::uint64_t address);
    Result<std::optional<std::uint64_t>> asStdException(std::uint64_t typeInfo, std::uint64_t object);

    MiChannel& m_channel;
    Breakpoints& m_breakpoints;
    Memory& m_memory;
    std::optional<BreakpointNumber> m_catchBreakpoint;
};

} // namespace warpglass::debugger
