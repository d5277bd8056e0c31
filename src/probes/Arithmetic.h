#pragma once

#include "probes/Assembly.h"
#include "probes/DwarfTypes.h"

/// C's conversions and operators, as PTX.
namespace warpglass::probes {

/// A scalar in a register. One of fewer than 32 bits is extended to 32.
struct Value {
    Type type;
    std::string name;
};

Assembly::Width widthOf(const Type& type);
/// Of its register: ".b32" or ".b64".
std::string registerSuffix(const Type& type);
/// Of the value in memory: ".s8", ".f64".
std::string memorySuffix(const Type& type);

/// Gives a predicate.
std::string truthOf(Assembly& code, const Value& value);
Value boolFrom(Assembly& code, const std::string& predicate);

/// As a C cast does.
Result<Value> convert(Assembly& code, const Value& value, const Type& type);

/// `+`, `-`, `!` or `~`.
Result<Value> applyUnary(Assembly& code, std::string_view sign, const Value& value);
/// Any but `&&` and `||`.
Result<Value> applyBinary(Assembly& code, std::string_view sign, const Value& left, const Value& right);
Result<Value> applyFunction(Assembly& code, std::string_view name, const Value& value);
Result<Value> choose(Assembly& code, const std::string& predicate, const Value& first, const Value& second);

} // namespace warpglass::probes
