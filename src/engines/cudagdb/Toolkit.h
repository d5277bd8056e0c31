#pragma once

#include "base/Progress.h"
#include "model/Installation.h"
#include "platform/EventLoop.h"
#include "platform/Files.h"

namespace warpglass::cudagdb {

/// The cuda-gdb that the user named, or else each one in the usual places. Never empty.
Result<std::vector<platform::Path>> findCudaGdbs(const std::string& named);

Result<std::vector<CudaGdb>> askVersions(platform::EventLoop& loop, Supervisor& supervisor,
                                         const std::vector<platform::Path>& paths);

/// A `PATH` on which that cuda-gdb finds its own toolkit's nvdisasm and cuobjdump first.
std::string toolSearchPath(const platform::Path& cudaGdb);

} // namespace warpglass::cudagdb
