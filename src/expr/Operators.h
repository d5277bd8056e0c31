#pragma once

#include "expr/Object.h"

/// C++'s conversions and operators on scalar values.
namespace warpglass::expr {

/// Returns the type in which a number takes part in arithmetic. Small floats are worked on as `float`.
NumberType promoted(const NumberType& type);
NumberType commonType(const NumberType& first, const NumberType& second);

/// Returns the number that a pointer shows. For shared and local memory that is the offset, as in cuda-gdb.
TermRef numberOfPointer(const TermRef& pointer);
Result<Object> convertTo(const Object& value, const TypeRef& type);
/// `sign` is `+`, `-`, `!` or `~`.
Result<Object> applyUnary(std::string_view sign, const Object& value);
Result<Object> applyBinary(std::string_view sign, const Object& left, const Object& right);
Result<Object> applyChoice(const Object& test, const Object& yes, const Object& no);

} // namespace warpglass::expr
