#pragma once

#include "core/Gpu.h"

namespace warpglass::gpu {

/// Asks the CUDA driver for its GPUs. The driver starts threads and reads the environment once and for all,
/// so call this in a process of its own.
GpuList listCudaGpus();

} // namespace warpglass::gpu
