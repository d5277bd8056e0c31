#pragma once

#include "debugger/Inferior.h"
#include "debugger/Types.h"

#include <set>

namespace warpglass::debugger {

class Breakpoints;
class MiChannel;

/// Mends, in the program's memory and before the driver sees them, the modules whose call frames nvlink has spoilt.
/// `binary/FrameRepair.h` describes the fault.
class LinkedModules {
public:
    LinkedModules(MiChannel& channel, Breakpoints& breakpoints, os::Path scratch)
        : m_channel(channel), m_breakpoints(breakpoints), m_scratch(std::move(scratch)) {}

    /// Call before the program starts. It then halts whenever it or a library registers code that was built with -rdc.
    Status watch(const os::Path& program);
    /// Call at each halt at a breakpoint.
    Status repairAt(const Halt& halt, Inferior& inferior);

private:
    MiChannel& m_channel;
    Breakpoints& m_breakpoints;
    os::Path m_scratch;
    std::set<BreakpointNumber> m_hooks;
    std::set<std::pair<std::uint64_t, std::string>> m_seen;
};

} // namespace warpglass::debugger
