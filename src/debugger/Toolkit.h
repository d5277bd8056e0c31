#pragma once

#include "core/Installation.h"
#include "core/Progress.h"
#include "os/EventLoop.h"
#include "os/Files.h"

namespace warpglass::debugger {

/// The cuda-gdb that the user named, or else each one in the usual places. Never empty.
Result<std::vector<os::Path>> findCudaGdbs(const std::string& named);

Result<std::vector<CudaGdb>> askVersions(os::EventLoop& loop, Supervisor& supervisor,
                                         const std::vector<os::Path>& paths);

/// A `PATH` on which that cuda-gdb finds its own toolkit's nvdisasm and cuobjdump first.
std::string toolSearchPath(const os::Path& cudaGdb);

} // namespace warpglass::debugger
