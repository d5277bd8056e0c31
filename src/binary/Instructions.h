#pragma once

#include "binary/Elf.h"

#include <optional>
#include <set>

/// Single instructions of a cubin for sm_70 or later.
namespace warpglass::binary {

/// An instruction, as cuda-gdb names it.
struct Spot {
    std::string section;      ///< Without ".text.", which leaves the symbol of its function.
    std::uint64_t offset = 0; ///< From the nearest symbol before it.

    auto operator<=>(const Spot&) const = default;
};

/// Where warps stand when a `brkpt` has stopped them.
std::set<Spot> spotsAfterTraps(const Elf& cubin);

/// The line of PTX that an instruction came from. Only for -G, with which each function has its own section.
std::optional<std::size_t> ptxLineAt(const Elf& cubin, const Spot& spot);

} // namespace warpglass::binary
