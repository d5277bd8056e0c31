#pragma once

#include "explain/OperandTracer.h"

namespace warpglass::explain {

/// The memory access that has faulted, and how to tell each lane's address from its registers.
/// The warp has run on since the fault, and a load may have overwritten its own address.
struct Access {
    enum class Space { Generic, Global, Shared, Local };
    using Registers = explain::Registers;
    using Formula = explain::Formula;

    Space space = Space::Generic;
    bool writes = false;
    unsigned size = 4;
    bool isOnStack = false; ///< At a fixed distance from the stack pointer.
    std::set<std::string> registers;
    /// Each is empty when it cannot be had.
    Formula low;
    Formula high;
    Formula isMade; ///< For a guarded instruction.
    /// Lanes that branched round the access may have joined the warp since. Their registers hold older values.
    bool mayHaveBystanders = false;
    /// The values of the kernel's arguments that the address was computed from, as far as the code shows.
    std::set<std::uint64_t> sources;
};

/// Nothing if the instruction at `faulted` is no access. `pc` is where the warp stands now.
std::optional<Access> accessAt(const Listing& function, std::uint64_t faulted, std::uint64_t pc,
                               const ConstantReader& readConstant);

} // namespace warpglass::explain
