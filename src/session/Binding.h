#pragma once

#include "core/Finding.h"
#include "debugger/Types.h"

/// From what cuda-gdb says of a breakpoint to what the user is told. Pure functions.
namespace warpglass::session {

/// `locations` must hold no stand-ins for code that is yet to load. The hit count is left at 0.
BreakpointStatus bindingOf(const Breakpoint& breakpoint, const std::vector<debugger::CodeLocation>& locations);

Finding movedFinding(const Breakpoint& breakpoint, const BreakpointStatus& status);

/// What had been seen of a breakpoint's code by the time that the program ended.
struct Sightings {
    bool sourceKnown = false;
    bool hostStub = false;   ///< It lies in a kernel or a device function.
    bool deviceCode = false; ///< Debug information for the device had it, though the code was not loaded.
};

Finding neverBoundFinding(const Breakpoint& breakpoint, const Sightings& sightings);

/// The name by which the debug information knows a source that has been moved since the build.
std::string recordedName(const std::string& file, const std::vector<std::string>& movedSources);

} // namespace warpglass::session
