#pragma once

#include "core/Installation.h"

namespace warpglass::os {

/// Tries to trace a child of our own, and reads the system's policy.
TraceRights traceRights();

} // namespace warpglass::os
