#pragma once

#include "binary/Elf.h"
#include "binary/FatBinary.h"

/// Reads what a cubin records about how it was built.
namespace warpglass::binary {

/// Returns the PTX that a cubin built with -G or -lineinfo keeps, one text for each linked file. Each line ends in a
/// zero byte. Lines of debug information are blank, so the text cannot be assembled into the same cubin again.
std::vector<std::string_view> embeddedPtxOf(const Elf& cubin);

/// Whether a cubin was assembled from this PTX, and not from PTX for another architecture. For a cubin that keeps no
/// PTX, only the architecture can be compared.
bool isAssembledFrom(const Image& cubin, std::string_view cubinBytes, const Image& ptx, std::string_view ptxText);

/// Returns the options that ptxas was given, other than its files and the architecture. A cubin from before CUDA 12.8
/// does not record them, so only the option for its debug information is returned.
std::string assemblerOptionsOf(const Elf& cubin);

/// Reads the architecture from the `.target` directive. Returns nothing for a text that is not PTX.
std::optional<Architecture> targetOf(std::string_view ptx);

} // namespace warpglass::binary
