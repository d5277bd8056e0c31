#pragma once

#include "base/Progress.h"
#include "model/Installation.h"
#include "platform/EventLoop.h"
#include "platform/Files.h"

namespace warpglass::cudagdb {

/// Finds the cuda-gdb that the user named, or else every one in the usual places. The list is never empty.
Result<std::vector<platform::Path>> findCudaGdbs(const std::string& named);

Result<std::vector<CudaGdb>> askVersions(platform::EventLoop& loop, Supervisor& supervisor,
                                         const std::vector<platform::Path>& paths);

/// Returns a `PATH` on which that cuda-gdb finds its own toolkit's nvdisasm and cuobjdump first.
std::string toolSearchPath(const platform::Path& cudaGdb);

} // namespace warpglass::cudagdb
