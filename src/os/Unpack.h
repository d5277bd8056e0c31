#pragma once

#include "core/Progress.h"
#include "os/Files.h"

namespace warpglass::os {

/// Whether the bytes start like an xz, gzip or zstd file.
bool isCompressed(std::string_view bytes);

/// Writes the unpacked bytes to a new private file. Errors are worded to follow the name of the packed file.
Status unpack(std::string_view packed, const Path& destination, Supervisor& supervisor);

} // namespace warpglass::os
