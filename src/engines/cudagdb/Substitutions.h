#pragma once

#include "model/Values.h"

#include <map>
#include <set>

namespace warpglass::cudagdb {

/// What must become of the names in an expression for cuda-gdb to give its right value, or none.
struct Substitutions {
    std::map<std::string, std::string, std::less<>> replacements;
    std::map<std::string, Value, std::less<>> refusals; ///< What to give for any expression that uses the name.
    std::set<std::string, std::less<>> relocated;       ///< Those that cuda-gdb would look for in the wrong place.

    std::string rewritten(std::string_view expression) const;
    std::optional<Value> refusalOf(std::string_view expression) const;
};

} // namespace warpglass::cudagdb
