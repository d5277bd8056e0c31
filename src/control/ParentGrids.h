#pragma once

#include "engine/Debuggee.h"
#include "inspect/Grids.h"

namespace warpglass::control {

/// Notes the arguments of kernels that launch other kernels.
///
/// Arguments can be read only through a thread, and a parent's threads have mostly ended by the time that a child
/// stops. So the first few launches of each parent are halted briefly, without the user seeing it.
class ParentGrids {
public:
    explicit ParentGrids(engine::Debuggee& debuggee) : m_debuggee(debuggee), m_reader(debuggee.reader()) {}

    /// Sets breakpoints on these kernels, unless some have been set before. The program must be halted.
    Status watch(const std::vector<std::string>& symbols);
    Status noteBreakpointHalt(const Halt& halt);
    const inspect::NotedArguments& arguments() const { return m_atLaunch; }

private:
    engine::Debuggee& m_debuggee;
    engine::StopReader& m_reader;
    inspect::NotedArguments m_atLaunch;
    std::set<BreakpointNumber> m_entries;
    std::optional<int> m_haltsLeft;
};

} // namespace warpglass::control
