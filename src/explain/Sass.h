#pragma once

#include "core/Fault.h"

#include <span>

/// What can be told from the text of a function's instructions, for sm_70 and later.
namespace warpglass::explain {

struct Sass {
    std::uint64_t address = 0;
    std::string guard; ///< "P0", "!P0" or nothing.
    std::string opcode;
    std::vector<std::string> modifiers;
    std::vector<std::string> operands;
    std::optional<std::string> memory; ///< What stands in the brackets of a load, a store or an atomic.

    bool has(std::string_view modifier) const;
    /// Of a branch within the function.
    std::optional<std::uint64_t> target() const;
    /// False for all after which the next instruction surely runs.
    bool mayLeave() const;
    /// It errs towards too many.
    std::vector<std::string> written() const;
};

using Listing = std::vector<Sass>;

Listing parseSass(std::span<const Instruction> function);
std::optional<std::size_t> indexOf(const Listing& listing, std::uint64_t address);
/// "R5" from "R4" and 1.
std::string registerAfter(std::string_view name, unsigned distance);

/// The barrier at which threads that stand there would be waiting. A warp runs on past one until it needs memory.
std::optional<std::uint64_t> barrierHolding(const Listing& listing, std::uint64_t pc);
/// Whether it is in a loop that has no barrier in it.
bool isInSpinLoop(const Listing& listing, std::uint64_t pc);

} // namespace warpglass::explain
