#pragma once

#include "expr/Term.h"

/// The functions of CUDA and of the standard library that any expression may use. Each has one exact result, so both
/// back ends give what the program would.
namespace warpglass::expr {

bool isBuiltInFunction(std::string_view name);
Result<TermRef> callBuiltIn(std::string_view name, const std::vector<TermRef>& arguments);
std::vector<std::string> builtInFunctionNames();

/// Returns a constant such as `INT_MAX` or `NAN`, or null.
TermRef builtInConstant(std::string_view name);

} // namespace warpglass::expr
