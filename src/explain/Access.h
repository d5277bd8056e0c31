#pragma once

#include "explain/Sass.h"

#include <functional>
#include <map>
#include <set>

namespace warpglass::explain {

/// The memory access that has faulted, and how to tell each lane's address from its registers.
///
/// The warp has run on since, and a load may overwrite its own address. So a register is read only if nothing has
/// written it, and is otherwise worked out again from the instructions that had set it.
struct Access {
    enum class Space { Generic, Global, Shared, Local };
    using Registers = std::map<std::string, std::uint32_t>;
    /// Gives 32 bits, and above them a sum's carry.
    using Formula = std::function<std::uint64_t(const Registers&)>;

    Space space = Space::Generic;
    bool writes = false;
    unsigned size = 4;
    bool isOnStack = false; ///< At a fixed distance from the stack pointer.
    std::set<std::string> registers;
    /// Each is empty when it cannot be had.
    Formula low;
    Formula high;
    Formula isMade; ///< For a guarded instruction.
};

/// Nothing if the instruction at `faulted` is no access. `pc` is where the warp stands now.
std::optional<Access> accessAt(const Listing& function, std::uint64_t faulted, std::uint64_t pc);

} // namespace warpglass::explain
