#pragma once

#include "expr/Term.h"
#include "probes/Assembly.h"

namespace warpglass::probes {

/// The address in global memory of an expression's literals. Each takes 8 bytes.
struct Constants {
    std::string symbol;
    std::uint64_t offset = 0;
};

struct Compiled {
    std::string value;   ///< The register with the value, which is extended to 32 bits if it is narrower.
    std::string hasNone; ///< A predicate for the threads in which there is no value. It is empty if that cannot be.
};

/// The back end that compiles terms to PTX.
///
/// The code has no branches, so that a warp does not diverge. It reads the program's memory only where C would, and
/// only in threads whose predicate `guard` is true. In other threads the result is undefined.
Result<Compiled> compile(Assembly& code, const expr::TermRef& term, const Constants& constants,
                         const std::string& guard);

/// Returns the PTX type with which a number is loaded and stored, such as ".s8" or ".f64".
std::string memorySuffix(const NumberType& type);

} // namespace warpglass::probes
