#pragma once

#include "binary/Elf.h"
#include "binary/FatBinary.h"

/// What a cubin tells of how it was made.
namespace warpglass::binary {

/// The PTX that a cubin built with -G or -lineinfo keeps: one text for each file that it was linked from. Each line
/// ends in a zero. Lines of debug information are blank, so the text cannot be assembled into the same cubin again.
std::vector<std::string_view> embeddedPtxOf(const Elf& cubin);

/// Whether a cubin was assembled from this PTX, and not from PTX for another architecture. A cubin that keeps no PTX
/// tells only the architecture.
bool isAssembledFrom(const Image& cubin, std::string_view cubinBytes, const Image& ptx, std::string_view ptxText);

/// What ptxas was given, beside its files and the architecture. A cubin from before CUDA 12.8 does not record that, and
/// then gives only the option for its debug information.
std::string assemblerOptionsOf(const Elf& cubin);

/// From the `.target` directive. Nothing for a text that is not PTX.
std::optional<Architecture> targetOf(std::string_view ptx);

} // namespace warpglass::binary
