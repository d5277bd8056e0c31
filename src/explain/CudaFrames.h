#pragma once

#include "model/Stop.h"

/// Tells the frames of a host stack that belong to CUDA from the program's own.
namespace warpglass::explain {

/// Warpglass's injected library counts as a part of the driver, which it stands in front of.
bool isInDriver(const Frame& frame);
bool isInRuntime(const Frame& frame);
/// Whether the frame is in cuBLAS or a similar library.
bool isInNvidiaLibrary(const Frame& frame);
/// Whether the frame is in the code that nvcc generates to launch the kernel with that readable name: a stub, and a
/// wrapper that has the kernel's name and lines.
bool isLaunchCode(const Frame& frame, std::string_view kernel);
/// Whether the frame is in the driver, in the runtime or its headers, or in the kernel's launch code.
bool isCudaInternal(const Frame& frame, std::string_view kernel);

} // namespace warpglass::explain
