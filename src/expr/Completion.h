#pragma once

#include "expr/Scope.h"

namespace warpglass::expr {

/// Lists what could replace the name that is being typed at the end of a text: members after `.` or `->`, and otherwise
/// variables, constants and functions. The list is sorted, and has at most 200 names.
std::vector<std::string> complete(std::string_view text, const Scope& scope);

} // namespace warpglass::expr
