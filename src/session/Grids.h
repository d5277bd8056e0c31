#pragma once

#include "core/Values.h"
#include "debugger/Debugger.h"

namespace warpglass::session {

/// The grids on the GPU, with their arguments.
///
/// Arguments can be read only through a thread, and a parent's threads have mostly ended by the time that a child
/// stops. So the first few launches of each parent halt unseen, for their arguments to be noted.
class Grids {
public:
    explicit Grids(debugger::Debugger& debugger) : m_debugger(debugger) {}

    /// The program must not be running. Only the first call that names any kernel counts.
    Status watchParents(const std::vector<std::string>& symbols);
    /// Call at each halt at a breakpoint.
    Status noteArrivals(const debugger::Halt& halt);

    Result<std::vector<Grid>> list();

private:
    Result<Grid> describe(const Kernel& kernel, bool mayRead);

    debugger::Debugger& m_debugger;
    std::map<KernelId, std::vector<Variable>> m_atLaunch;
    std::set<debugger::BreakpointNumber> m_entries;
    std::optional<int> m_haltsLeft;
};

} // namespace warpglass::session
