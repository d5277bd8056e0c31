#pragma once

#include "inject/LibraryMessages.h"

/// The driver takes a module by its address alone, so its size has to be read from its headers.
namespace warpglass::inject {

/// Copies a module from memory or from a file. `image` is a fat binary, nvcc's wrapper of one, a cubin or PTX.
ModuleOffered readModule(const void* image);
ModuleOffered readModule(const char* path);

/// Returns what to pass to the driver in place of `image`, so that it loads the fat binary in the file, or null if the
/// file cannot be mapped. The file is never unmapped, and the mapping shows what the agent later writes to it, because
/// the driver reads an image again whenever a GPU needs it.
const void* withFatBinaryOf(const void* image, const std::string& path);

} // namespace warpglass::inject
