#pragma once

#include "debugger/Types.h"

#include <map>
#include <set>

namespace warpglass::debugger {

class Breakpoints;
class Detours;
class Memory;

/// Halts the program as the CUDA runtime hands a module to the driver, and can hand over another in its place.
/// Only the program's memory is changed.
class ModuleLoads {
public:
    /// Fat binaries.
    struct Offered {
        std::string loaded;
        std::vector<std::string> pieces; ///< With -rdc, those that it was linked from.
    };

    ModuleLoads(Breakpoints& breakpoints, Memory& memory, Detours& detours)
        : m_breakpoints(breakpoints), m_memory(memory), m_detours(detours) {}

    /// Call before the program starts.
    Status watch();
    bool isLoad(const Halt& halt) const { return halt.cause == Halt::Cause::Breakpoint && halt.breakpoint == m_hook; }

    /// At a load. Nothing for a module that was offered before, or that nvcc has not built into a file.
    Result<std::optional<Offered>> offered();
    /// At a load. The thread first makes room for the image, and then halts at the same load again.
    Status beginSwap(const Halt& halt, std::string image);
    /// At a load. If the halt is that second one, gives the image's address in the program, or 0 if it had no room.
    Result<std::optional<std::uint64_t>> finishSwap(const Halt& halt);

private:
    Result<std::string> readFatBinary(std::uint64_t address);

    Breakpoints& m_breakpoints;
    Memory& m_memory;
    Detours& m_detours;
    std::optional<BreakpointNumber> m_hook;
    std::map<int, std::string> m_images; ///< By the host thread that is making room.
    std::set<std::uint64_t> m_swapped;   ///< Their addresses.
};

} // namespace warpglass::debugger
