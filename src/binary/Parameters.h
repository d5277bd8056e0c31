#pragma once

#include "binary/Elf.h"

#include <optional>

namespace warpglass::binary {

/// Where a launch puts one of a kernel's parameters, as an address in cuda-gdb's `@parameter` space.
std::optional<unsigned> parameterAddress(const Elf& cubin, std::string_view kernel, unsigned ordinal);

} // namespace warpglass::binary
