#pragma once

#include "engines/cudagdb/Inferior.h"
#include "model/Halt.h"

#include <set>

namespace warpglass::cudagdb {

class GdbBreakpoints;
class GdbMemory;

/// Mends, in the program's memory and before the driver sees them, the modules whose call frames nvlink has spoilt.
/// `binary/FrameRepair.h` describes the fault.
class LinkedModules {
public:
    LinkedModules(GdbBreakpoints& breakpoints, GdbMemory& memory) : m_breakpoints(breakpoints), m_memory(memory) {}

    /// Call before the program starts. It then halts whenever it or a library registers code that was built with -rdc.
    Status watch(const platform::Path& program);
    /// Call at each halt at a breakpoint.
    Status repairAt(const Halt& halt, Inferior& inferior);

private:
    GdbBreakpoints& m_breakpoints;
    GdbMemory& m_memory;
    std::set<BreakpointNumber> m_hooks;
    std::set<std::pair<std::uint64_t, std::string>> m_seen;
};

} // namespace warpglass::cudagdb
