#pragma once

#include "inject/LibraryMessages.h"

namespace warpglass::inject {

/// Returns the numbers of the calling thread's stacks. Each stack is sent to the agent the first time that it occurs.
Callers callers();

struct ReturnAddress {
    std::string file;
    std::uint64_t address = 0; ///< The address is relative to the file's load address.
};

/// Returns the calling thread's native stack, innermost frame first. It is slow, and sends nothing to the agent.
std::vector<ReturnAddress> returnAddresses();

} // namespace warpglass::inject
