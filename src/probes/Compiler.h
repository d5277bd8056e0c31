#pragma once

#include "probes/Arithmetic.h"
#include "probes/Scope.h"
#include "probes/Syntax.h"

namespace warpglass::probes {

/// The address in global memory of an expression's literals. Each takes 8 bytes.
struct Constants {
    std::string symbol;
    std::uint64_t offset = 0;
};

/// Generates code without branches, so that a warp does not diverge. The code reads the program's memory only where C
/// would, and only in threads whose predicate `guard` is true. In other threads the result is undefined.
Result<Value> compile(Assembly& code, const Scope& scope, const Node& expression, const Constants& constants,
                      const std::string& guard);

} // namespace warpglass::probes
