#pragma once

#include "inject/Driver.h"

namespace warpglass::inject {

/// Remembers the context of the latest launch. `offerFinalRead` makes that context current while the agent reads.
void noteLaunchContext(CUcontext context);
void forgetLaunchContext();

/// Lets the agent read its probes' data on the GPU, if it has asked to. Hooks use this where that data may be lost.
void offerFinalRead();

} // namespace warpglass::inject
