#pragma once

#include "explain/OperandTracer.h"

namespace warpglass::explain {

/// The memory access that faulted, with formulas that compute each lane's address from its registers. The warp has run
/// on since the fault, and a load may have overwritten its own address.
struct Access {
    enum class Space { Generic, Global, Shared, Local };
    using Registers = explain::Registers;
    using Formula = explain::Formula;

    Space space = Space::Generic;
    bool writes = false;
    unsigned size = 4;
    bool isOnStack = false; ///< The address is a fixed offset from the stack pointer.
    std::set<std::string> registers;
    /// The two halves of the address. A formula is empty when its value cannot be recovered.
    Formula low;
    Formula high;
    Formula isMade; ///< Gives 0 in a lane whose guard predicate skipped the access.
    /// Lanes that branched round the access may have joined the warp since. Their registers hold older values.
    bool mayHaveBystanders = false;
    /// The values of the kernel's arguments that the address was computed from, as far as the code shows.
    std::set<std::uint64_t> sources;
};

/// Returns nothing if the instruction at `faulted` does not access memory. `pc` is the warp's current address.
std::optional<Access> accessAt(const Listing& function, std::uint64_t faulted, std::uint64_t pc,
                               const ConstantReader& readConstant);

} // namespace warpglass::explain
