#pragma once

#include "model/Halt.h"

/// From what cuda-gdb says of a breakpoint to what the user is told. Pure functions.
namespace warpglass::breakpoints {

/// `locations` must hold no stand-ins for code that is yet to load. The hit count is left at 0.
BreakpointStatus bindingOf(const Breakpoint& breakpoint, const std::vector<CodeLocation>& locations);

/// The name by which the debug information knows a source that has been moved since the build.
std::string recordedName(const std::string& file, const std::vector<std::string>& movedSources);

} // namespace warpglass::breakpoints
