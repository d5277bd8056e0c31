#pragma once

#include "engine/Debuggee.h"

namespace warpglass::control {

/// A run to the cursor's line, by a breakpoint of its own.
/// On the GPU it waits for the focused warp's arrival, for as long as that warp lives.
class RunToLine {
public:
    /// `source` is the engine's name for the file.
    static Result<RunToLine> begin(engine::Debuggee& debuggee, const std::string& source, int line);

    bool owns(const Halt& halt) const { return halt.breakpoint == m_number; }
    /// At a halt at any breakpoint: the stop, if the run has arrived. It selects the thread that has.
    Result<std::optional<Stop>> arrival(engine::Debuggee& debuggee, const Halt& halt) const;
    Status end(engine::Debuggee& debuggee) const { return debuggee.breakpoints().remove(m_number); }

private:
    BreakpointNumber m_number{};
    int m_line = 0;
    std::optional<LaneFocus> m_from;
};

} // namespace warpglass::control
