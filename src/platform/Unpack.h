#pragma once

#include "base/Progress.h"
#include "platform/Files.h"

#include <functional>

namespace warpglass::platform {

/// Whether the bytes start like an xz, gzip or zstd file.
bool isCompressed(std::string_view bytes);

/// Looks at the first unpacked bytes, and returns a lower bound for the whole size, or an error to reject the file.
using SizeFromStart = std::function<Result<std::uint64_t>(std::string_view start)>;

/// Writes the unpacked bytes, up to 512 GiB, to a new private file. Errors are worded to follow the name of the packed
/// file.
Status unpack(std::string_view packed, const Path& destination, Supervisor& supervisor,
              const SizeFromStart& sizeOf = {});

} // namespace warpglass::platform
