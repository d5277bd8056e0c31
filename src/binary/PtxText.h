#pragma once

#include "binary/Elf.h"

#include <map>

namespace warpglass::binary {

struct PtxStatement {
    std::string text;
    bool isProbe = false;
};

/// The PTX that a cubin built with -G or -lineinfo keeps, by the offset in a function at which each statement's
/// instructions begin. `start` is the function's address if the cubin has been loaded, and otherwise 0.
std::map<std::uint64_t, PtxStatement> ptxOf(const Elf& cubin, std::string_view symbol, std::uint64_t start);

} // namespace warpglass::binary
