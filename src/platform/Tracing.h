#pragma once

#include "model/Installation.h"

namespace warpglass::platform {

/// Tries to trace a child of our own, and reads the system's policy.
TraceRights traceRights();

} // namespace warpglass::platform
