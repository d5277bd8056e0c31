#pragma once

#include "binary/Elf.h"

#include <map>

namespace warpglass::binary {

struct PtxStatement {
    std::string text;
    bool isProbe = false;
};

/// Returns a function's statements from the PTX that a -G or -lineinfo cubin keeps, by the offset of their first
/// instructions. `start` is the function's address if the cubin has been loaded, and otherwise 0.
std::map<std::uint64_t, PtxStatement> ptxOf(const Elf& cubin, std::string_view symbol, std::uint64_t start);

} // namespace warpglass::binary
