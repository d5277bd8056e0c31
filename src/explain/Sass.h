#pragma once

#include "model/Fault.h"

#include <span>

/// Analyses the text of a function's SASS instructions, for sm_70 and later.
namespace warpglass::explain {

struct Sass {
    std::uint64_t address = 0;
    std::string guard; ///< "P0", "!P0" or nothing.
    std::string opcode;
    std::vector<std::string> modifiers;
    std::vector<std::string> operands;
    std::optional<std::string> memory; ///< The address in the brackets of a load, a store or an atomic.

    bool has(std::string_view modifier) const;
    /// Returns the target address of a branch within the function.
    std::optional<std::uint64_t> target() const;
    /// Whether control may go anywhere other than to the next instruction.
    bool mayLeave() const;
    /// Returns the registers and predicates that the instruction writes. In doubt, it lists too many.
    std::vector<std::string> written() const;
};

/// An instruction at which lanes wait until all the lanes in its mask have arrived.
struct WarpSync {
    enum class Kind { Shuffle, Vote, Match, Reduce, SyncWarp };

    Kind kind = Kind::SyncWarp;
    std::string mask; ///< The operand: a register, a constant or a number.
    bool isCollective = false;
};

using Listing = std::vector<Sass>;

Listing parseSass(std::span<const Instruction> function);
std::optional<std::size_t> indexOf(const Listing& listing, std::uint64_t address);
/// Each of these tests one operand. Uniform registers and predicates count too, but RZ does not.
bool isRegister(std::string_view operand);
bool isPredicate(std::string_view operand);
std::optional<std::uint64_t> immediateOf(std::string_view operand);
/// Returns the register that is `distance` after another: "R4" and 1 give "R5".
std::string registerAfter(std::string_view name, unsigned distance);

/// Returns the barrier that threads at `pc` are waiting at. A warp runs past a barrier until it needs memory.
std::optional<std::uint64_t> barrierHolding(const Listing& listing, std::uint64_t pc);
/// Whether `pc` is in a loop that contains no barrier.
bool isInSpinLoop(const Listing& listing, std::uint64_t pc);

/// Describes the WARPSYNC at `pc`. It ignores one that only converges the warp before a barrier.
std::optional<WarpSync> warpSyncAt(const Listing& listing, std::uint64_t pc);
/// Whether `pc` is in a loop in which the warp never converges. `calls` are the addresses of the calls in which other
/// lanes of the warp are waiting.
bool isInLoopApartFromWarp(const Listing& listing, std::uint64_t pc, std::span<const std::uint64_t> calls);

} // namespace warpglass::explain
