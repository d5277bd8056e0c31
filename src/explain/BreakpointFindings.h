#pragma once

#include "model/BuiltSource.h"
#include "model/Finding.h"

namespace warpglass::explain {

Finding movedFinding(const Breakpoint& breakpoint, int boundLine);
/// Adds what the optimiser has done to the lines round it.
Finding withLineFacts(Finding moved, const BuiltSource& source);
std::optional<Finding> sharedCodeFinding(const Breakpoint& breakpoint, const BuiltSource& source);

/// What had been seen of a breakpoint's code by the time that the program ended.
struct Sightings {
    bool sourceKnown = false;
    bool hostStub = false;   ///< It lies in a kernel or a device function.
    bool deviceCode = false; ///< Debug information for the device had it, though the code was not loaded.
    bool lacksDebugInfo = false;
    bool wasProbed = false;
    std::optional<bool> wasReached;       ///< As far as a probe can tell.
    std::string function;                 ///< That it was bound in.
    std::optional<unsigned> mostLaunches; ///< Of any one kernel in the modules that have its place.
};
Finding neverBoundFinding(const Breakpoint& breakpoint, const Sightings& sightings);
Finding neverHitFinding(const Breakpoint& breakpoint, const Sightings& sightings);
/// For the breakpoint on every launch.
Finding noLaunchFinding();
Finding rejectedMissFinding(const Breakpoint& breakpoint, const Finding& rejection);

} // namespace warpglass::explain
