#pragma once

#include "binary/Elf.h"

#include <map>

namespace warpglass::binary {

/// Returns the number of registers per thread of each kernel in a cubin, by the kernel's symbol.
std::map<std::string, unsigned> registerCounts(const Elf& cubin);

/// Returns the most registers that a kernel can use and still launch with every block size that `count` allows.
unsigned registerCeiling(unsigned count);

} // namespace warpglass::binary
