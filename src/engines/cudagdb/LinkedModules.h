#pragma once

#include "engines/cudagdb/GdbBreakpoints.h"
#include "engines/cudagdb/GdbMemory.h"
#include "engines/cudagdb/Inferior.h"
#include "model/Halt.h"

#include <set>

namespace warpglass::cudagdb {

/// Repairs the modules whose call frame data nvlink has corrupted, in the program's memory and before the driver loads
/// them. `binary/FrameRepair.h` describes the defect.
class LinkedModules {
public:
    LinkedModules(GdbBreakpoints& breakpoints, GdbMemory& memory) : m_breakpoints(breakpoints), m_memory(memory) {}

    /// Sets hooks that halt the program whenever it or a library registers code that was built with -rdc.
    Status watch(const platform::Path& program);
    /// If the halt is at one of those hooks, repairs the modules of the file that is registering its code.
    Status repairAt(const Halt& halt, Inferior& inferior);

private:
    GdbBreakpoints& m_breakpoints;
    GdbMemory& m_memory;
    std::set<BreakpointNumber> m_hooks;
    std::set<std::pair<std::uint64_t, std::string>> m_seen;
};

} // namespace warpglass::cudagdb
