#pragma once

#include "probes/Assembly.h"
#include "probes/DwarfTypes.h"

/// Generates the PTX for C's conversions and operators.
namespace warpglass::probes {

/// A scalar in a register. A value narrower than 32 bits is extended to 32.
struct Value {
    Type type;
    std::string name;
};

Assembly::Width widthOf(const Type& type);
/// Returns the PTX type of the register that holds such a value: ".b32" or ".b64".
std::string registerSuffix(const Type& type);
/// Returns the PTX type of such a value in memory, such as ".s8" or ".f64".
std::string memorySuffix(const Type& type);

/// Returns a predicate register that is true when the value is not zero.
std::string truthOf(Assembly& code, const Value& value);
Value boolFrom(Assembly& code, const std::string& predicate);

/// Converts a value as a C cast does.
Result<Value> convert(Assembly& code, const Value& value, const Type& type);

/// `sign` is `+`, `-`, `!` or `~`.
Result<Value> applyUnary(Assembly& code, std::string_view sign, const Value& value);
/// `sign` is any binary operator except `&&` and `||`.
Result<Value> applyBinary(Assembly& code, std::string_view sign, const Value& left, const Value& right);
Result<Value> applyFunction(Assembly& code, std::string_view name, const Value& value);
Result<Value> choose(Assembly& code, const std::string& predicate, const Value& first, const Value& second);

} // namespace warpglass::probes
