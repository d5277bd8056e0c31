#pragma once

#include "model/Halt.h"

namespace warpglass::breakpoints {

/// Turns the engine's locations of a breakpoint into the status that the user sees.
/// `locations` must hold no placeholders for code that has yet to load. The hit count is left at 0.
BreakpointStatus bindingOf(const Breakpoint& breakpoint, const std::vector<CodeLocation>& locations);

} // namespace warpglass::breakpoints
