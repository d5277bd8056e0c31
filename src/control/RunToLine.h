#pragma once

#include "engine/Debuggee.h"

namespace warpglass::control {

/// Runs to the cursor's line with a temporary breakpoint. On the GPU it waits for the focused warp to arrive, unless
/// that warp ends first.
class RunToLine {
public:
    /// `source` is the engine's name for the file.
    static Result<RunToLine> begin(engine::Debuggee& debuggee, const std::string& source, int line);

    bool owns(const Halt& halt) const { return halt.breakpoint == m_number; }
    /// Returns the stop if the run has arrived at this halt, and selects the thread that has arrived.
    Result<std::optional<Stop>> arrival(engine::Debuggee& debuggee, const Halt& halt) const;
    Status end(engine::Debuggee& debuggee) const { return debuggee.breakpoints().remove(m_number); }

private:
    BreakpointNumber m_number{};
    int m_line = 0;
    std::optional<LaneFocus> m_from;
};

} // namespace warpglass::control
