#pragma once

#include "expr/Term.h"

/// Converts halves, bfloat16 and FP8 with ordinary arithmetic, as older GPUs have no instructions for most of them.
namespace warpglass::expr {

TermRef widenToFloat(const TermRef& small);
/// Rounds to the nearest value, and ties to even. FP8 saturates, as CUDA's constructors do.
TermRef narrowFromDouble(const TermRef& real, const NumberType& type);

} // namespace warpglass::expr
