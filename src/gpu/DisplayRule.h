#pragma once

#include "model/Finding.h"
#include "model/Gpu.h"

/// Findings about a GPU that drives a display. These functions read nothing from the machine.
namespace warpglass::gpu {

/// Applies the display-GPU rule: on a GPU in preemption mode, a module whose kernels launch kernels gets no kernel
/// breakpoints. Returns the finding if the rule applies. `launchers` are the names of those kernels.
std::optional<Finding> barBreakpoints(const GpuList& machine, const Gpu& gpu, const std::vector<std::string>& launchers,
                                      bool debugAnyway);

std::optional<Finding> watchdogFinding(const GpuList& machine, const Gpu& gpu);

} // namespace warpglass::gpu
