#pragma once

#include "os/Files.h"

namespace warpglass::debugger {

/// Finds cuda-gdb: the one that the user named, or else the first in the usual places.
Result<os::Path> findCudaGdb(const std::string& named);

/// A `PATH` on which that cuda-gdb finds its own toolkit's nvdisasm and cuobjdump first.
std::string toolSearchPath(const os::Path& cudaGdb);

} // namespace warpglass::debugger
