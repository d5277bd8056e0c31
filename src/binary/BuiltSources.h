#pragma once

#include "binary/Elf.h"
#include "model/BuiltSource.h"

namespace warpglass::binary {

/// Lists a cubin's sources, except the system's and the toolkit's. A rebuilt cubin will not do: ptxas stamps them anew.
std::vector<BuiltSource> builtSources(const Elf& cubin);

} // namespace warpglass::binary
