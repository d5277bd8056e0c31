#pragma once

#include "probes/Arithmetic.h"
#include "probes/Scope.h"
#include "probes/Syntax.h"

namespace warpglass::probes {

/// Where in global memory an expression's literals lie, 8 bytes to each.
struct Constants {
    std::string symbol;
    std::uint64_t offset = 0;
};

/// Writes code with no branches, so a warp stays together. It reads the program's memory only where C would, and only
/// in the threads in which the predicate `guard` holds. In the others the value means nothing.
Result<Value> compile(Assembly& code, const Scope& scope, const Node& expression, const Constants& constants,
                      const std::string& guard);

} // namespace warpglass::probes
