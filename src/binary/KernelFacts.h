#pragma once

#include "binary/Elf.h"

#include <map>
#include <optional>

namespace warpglass::binary {

struct KernelFacts {
    unsigned parameters = 0;
    /// Whether it names an `extern __shared__` array. Only PTX tells, and only of the kernel's own body.
    bool namesDynamicShared = false;
};

using FactsByKernel = std::map<std::string, KernelFacts, std::less<>>;

/// By the kernels' symbols.
FactsByKernel kernelFactsOf(const Elf& cubin);
FactsByKernel kernelFactsOf(std::string_view ptx);

} // namespace warpglass::binary
