#pragma once

#include "model/Gpu.h"

namespace warpglass::platform {

/// Reads the registry and the desktop's display adapters. Returns nothing on a system other than Windows.
std::optional<WindowsFacts> readWindowsFacts();

} // namespace warpglass::platform
