#pragma once

#include "core/Breakpoint.h"
#include "core/Finding.h"

namespace warpglass::explain {

Finding movedFinding(const Breakpoint& breakpoint, int boundLine);

/// What had been seen of a breakpoint's code by the time that the program ended.
struct Sightings {
    bool sourceKnown = false;
    bool hostStub = false;   ///< It lies in a kernel or a device function.
    bool deviceCode = false; ///< Debug information for the device had it, though the code was not loaded.
};
Finding neverBoundFinding(const Breakpoint& breakpoint, const Sightings& sightings);

} // namespace warpglass::explain
