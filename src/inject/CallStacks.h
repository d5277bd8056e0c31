#pragma once

#include "inject/LibraryMessages.h"

namespace warpglass::inject {

/// The calling thread's stacks. The agent is told of each stack the first time that it occurs.
Callers callers();

struct ReturnAddress {
    std::string file;
    std::uint64_t address = 0; ///< As that file counts its addresses.
};

/// The calling thread's native stack, the innermost frame first. It is slow, and tells the agent nothing.
std::vector<ReturnAddress> returnAddresses();

} // namespace warpglass::inject
