#pragma once

#include "binary/Elf.h"

#include <map>

namespace warpglass::binary {

/// How many registers a thread of each kernel in a cubin takes, by the kernel's symbol.
std::map<std::string, unsigned> registerCounts(const Elf& cubin);

/// The most registers that a kernel can take and still be launched with every block size that `count` allows.
unsigned registerCeiling(unsigned count);

} // namespace warpglass::binary
