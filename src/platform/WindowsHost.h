#pragma once

#include "model/Gpu.h"

namespace warpglass::platform {

/// Reads the registry and the desktop's adapters. Nothing on another system.
std::optional<WindowsFacts> readWindowsFacts();

} // namespace warpglass::platform
