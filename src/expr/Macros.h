#pragma once

#include "expr/Scope.h"

namespace warpglass::expr {

/// Replaces the program's macros as its preprocessor did. Returns whether there were any.
Result<bool> expandMacros(Tokens& tokens, const Scope& scope);

} // namespace warpglass::expr
