#pragma once

#include "model/Halt.h"

/// These pure functions turn the engine's locations of a breakpoint into the status that the user sees.
namespace warpglass::breakpoints {

/// `locations` must hold no placeholders for code that has yet to load. The hit count is left at 0.
BreakpointStatus bindingOf(const Breakpoint& breakpoint, const std::vector<CodeLocation>& locations);

/// The name by which the debug information knows a source that has been moved since the build.
std::string recordedName(const std::string& file, const std::vector<std::string>& movedSources);

} // namespace warpglass::breakpoints
