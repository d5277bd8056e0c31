#pragma once

#include "probes/Ptx.h"

#include <map>
#include <set>

/// PTX moves most floats as plain bits, so their types must be told from the instructions that compute with them.
namespace warpglass::check {

/// Returns the instruction's floating-point type, such as "bf16x2", or an empty text.
std::string_view floatTypeOf(const probes::Statement& instruction);
/// Returns whether the instruction is arithmetic or a mathematical function, either of which can make a NaN.
bool isArithmetic(const probes::Statement& instruction);
/// Returns the types of a matrix product's result and of its three operands, or none if they are not floats.
std::vector<std::string_view> matrixTypesOf(const probes::Statement& instruction);

/// Returns the registers that hold FP8 numbers on their way from memory or to it. Only conversions and matrix products
/// name that type, and all other instructions move such numbers as bits.
std::set<std::string_view> fp8RegistersOf(const probes::Function& function);

/// Returns the type, from "f16" to "f64", as which the function reads each register, itself or after moves that may
/// pack or unpack it. A register that is read as two different types has an empty text.
std::map<std::string_view, std::string_view> floatTypesRead(const probes::Function& function);

} // namespace warpglass::check
