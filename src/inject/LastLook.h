#pragma once

#include "inject/Driver.h"

namespace warpglass::inject {

/// Remembers the context of the latest launch, which is the one that a last look is taken in.
void noteLaunchContext(CUcontext context);
void forgetLaunchContext();

/// Lets the agent read what its probes have left on the GPU, if it wants to. Call before any of that is lost.
void offerLastLook();

} // namespace warpglass::inject
