#pragma once

#include "engine/Debuggee.h"
#include "inspect/Grids.h"

namespace warpglass::control {

/// Notes the arguments of kernels that launch other kernels.
///
/// Arguments can be read only through a thread, and a parent's threads have mostly ended by the time that a child
/// stops. So the first few launches of each parent halt unseen.
class ParentGrids {
public:
    explicit ParentGrids(engine::Debuggee& debuggee) : m_debuggee(debuggee), m_reader(debuggee.reader()) {}

    /// The program must not be running. Only the first call that names any kernel counts.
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
