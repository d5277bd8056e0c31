#pragma once

#include "binary/Elf.h"
#include "model/BuiltSource.h"

namespace warpglass::binary {

/// Leaves out the sources of the system and the toolkit. The cubin must be nvcc's own: ptxas stamps the sources anew.
std::vector<BuiltSource> builtSources(const Elf& cubin);

} // namespace warpglass::binary
