#pragma once

#include "inject/LibraryMessages.h"

/// The driver takes a module by its address alone, so its size has to be read from its headers.
namespace warpglass::inject {

/// Takes nvcc's wrapper round a fat binary, a fat binary, a cubin or PTX. Fills in the image and its pieces.
ModuleOffered readModule(const void* image);
ModuleOffered readModule(const char* path);

/// What to give the driver in place of `image`, so that it loads the fat binary in that file. Null if that cannot be
/// mapped. It stays mapped for good, and shows what the agent writes into the file later: the driver reads an image
/// again whenever a GPU needs it.
const void* withFatBinaryOf(const void* image, const std::string& path);

} // namespace warpglass::inject
