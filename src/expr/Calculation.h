#pragma once

#include "expr/Term.h"

namespace warpglass::expr {

constexpr bool isCalculated(Op op) {
    return op >= Op::Convert && op <= Op::ReverseBits;
}

constexpr bool isComparison(Op op) {
    return op >= Op::Equal && op <= Op::LessOrEqual;
}

/// Extends the low bytes of a number to 64 bits, as its type requires.
std::uint64_t extended(const NumberType& type, std::uint64_t bits);

/// Works out an operator as the GPU would. `from` is the type of the first operand. A division by zero has no result.
std::optional<std::uint64_t> calculate(Op op, const NumberType& type, const NumberType& from,
                                       std::span<const std::uint64_t> operands);

} // namespace warpglass::expr
