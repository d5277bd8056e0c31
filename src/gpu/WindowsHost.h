#pragma once

#include "core/Gpu.h"

namespace warpglass::gpu {

/// Reads the registry and the desktop's adapters. Nothing on another system.
std::optional<WindowsFacts> readWindowsFacts();

} // namespace warpglass::gpu
