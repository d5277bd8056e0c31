#pragma once

#include "core/Gpu.h"

namespace warpglass::gpu {

/// Every GPU of the machine as NVIDIA's management library sees it, in its own order and with no mode yet.
GpuList listNvmlGpus();

} // namespace warpglass::gpu
