#pragma once

#include "model/Values.h"

#include <map>
#include <set>

namespace warpglass::cudagdb {

/// The names that must be replaced in an expression for cuda-gdb to get its value right, and those that are refused.
struct Substitutions {
    std::map<std::string, std::string, std::less<>> replacements;
    std::map<std::string, Value, std::less<>> refusals; ///< What to show for any expression that uses the name.
    std::set<std::string, std::less<>> relocated;       ///< The names that cuda-gdb would look for in the wrong place.

    std::string rewritten(std::string_view expression) const;
    std::optional<Value> refusalOf(std::string_view expression) const;
};

} // namespace warpglass::cudagdb
