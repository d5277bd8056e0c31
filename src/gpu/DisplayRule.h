#pragma once

#include "model/Finding.h"
#include "model/Gpu.h"

/// What follows from a GPU's driving a display. Pure functions.
namespace warpglass::gpu {

/// The rule: a module whose kernels launch kernels gets no kernel breakpoints on a GPU in preemption mode.
/// Gives the finding when it applies. `launchers` are the names of those kernels.
std::optional<Finding> barBreakpoints(const GpuList& machine, const Gpu& gpu, const std::vector<std::string>& launchers,
                                      bool debugAnyway);

std::optional<Finding> watchdogFinding(const GpuList& machine, const Gpu& gpu);

} // namespace warpglass::gpu
