#pragma once

#include "model/Fault.h"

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

/// An instruction that holds lanes until all those that its mask names have come.
struct WarpSync {
    enum class Kind { Shuffle, Vote, Match, Reduce, SyncWarp };

    Kind kind = Kind::SyncWarp;
    std::string mask; ///< The operand: a register, a constant or a number.
    bool isCollective = false;
};

using Listing = std::vector<Sass>;

Listing parseSass(std::span<const Instruction> function);
std::optional<std::size_t> indexOf(const Listing& listing, std::uint64_t address);
/// Each takes one operand. The uniform registers and predicates count too; RZ does not.
bool isRegister(std::string_view operand);
bool isPredicate(std::string_view operand);
std::optional<std::uint64_t> immediateOf(std::string_view operand);
/// "R5" from "R4" and 1.
std::string registerAfter(std::string_view name, unsigned distance);

/// The barrier at which threads that stand there would be waiting. A warp runs on past one until it needs memory.
std::optional<std::uint64_t> barrierHolding(const Listing& listing, std::uint64_t pc);
/// Whether it is in a loop that has no barrier in it.
bool isInSpinLoop(const Listing& listing, std::uint64_t pc);

/// Nothing for the instruction with which a warp gathers before a barrier.
std::optional<WarpSync> warpSyncAt(const Listing& listing, std::uint64_t pc);
/// Whether it is in a loop in which the warp never gathers. `calls` are the addresses through which other lanes of the
/// warp have gone to wait for it.
bool isInLoopApartFromWarp(const Listing& listing, std::uint64_t pc, std::span<const std::uint64_t> calls);

} // namespace warpglass::explain
