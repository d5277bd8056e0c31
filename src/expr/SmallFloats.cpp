#include "expr/SmallFloats.h"

#include <cmath>

namespace warpglass::expr {
namespace {

constexpr unsigned floatFractionBits = 23;
constexpr int floatBias = 127;
constexpr std::uint32_t floatInfinity = 0x7f800000;

} // namespace

TermRef widenToFloat(const TermRef& small) {
    const auto format = *smallFloatFormat(small->type);
    const auto bits = convert(bitcast(small, unsignedOfSize(small->type.size)), unsignedNumber);
    const auto magnitude = operate(Op::And, bits, format.sign - 1);
    const auto shifted = operate(Op::ShiftLeft, magnitude, floatFractionBits - format.fractionBits);
    const auto scaled = operate(Op::Multiply, bitcast(shifted, floatNumber),
                                realConstant(floatNumber, std::ldexp(1.0, floatBias - format.bias)));
    const auto isSpecial = format.nan == format.sign ? operate(Op::Equal, bits, format.nan)
                                                     : opposite(operate(Op::LessOrEqual, magnitude, format.largest));
    const auto special = operate(Op::Or, shifted, floatInfinity | (format.hasInfinity ? 0 : 1U << 22U));
    const auto sign = operate(Op::ShiftLeft, operate(Op::And, bits, format.sign), 32 - 8 * small->type.size);
    return bitcast(operate(Op::Or, choose(isSpecial, special, bitcast(scaled, unsignedNumber)), sign), floatNumber);
}

TermRef narrowFromDouble(const TermRef& real, const NumberType& type) {
    const auto format = *smallFloatFormat(type);
    const auto number = [](double value) { return realConstant(doubleNumber, value); };
    const double largest = widened(type, format.largest);
    const auto size = operate(Op::Min, operate(Op::Abs, real), number(type.size == 1 ? largest : 2 * largest));
    // Adding a number whose last bit is as large as that of the result makes the addition do the rounding.
    const auto power = bitcast(operate(Op::And, bitcast(size, sizeNumber), std::uint64_t{0x7ff} << 52U), doubleNumber);
    const auto large = operate(Op::Multiply, operate(Op::Max, power, number(std::ldexp(1.0, 1 - format.bias))),
                               number(std::ldexp(1.0, 52 - static_cast<int>(format.fractionBits))));
    const auto rounded = operate(Op::Subtract, operate(Op::Add, size, large), large);
    const auto scaled =
        convert(operate(Op::Multiply, rounded, number(std::ldexp(1.0, format.bias - floatBias))), floatNumber);
    const auto bits = operate(Op::ShiftRight, bitcast(scaled, unsignedNumber), floatFractionBits - format.fractionBits);
    const auto magnitude = operate(Op::Min, bits, format.largest + 1U);
    auto isNegative = operate(Op::Less, bitcast(real, longNumber), std::uint64_t{0});
    if (format.nan == format.sign)
        isNegative = both(isNegative, convert(magnitude, boolNumber));
    const auto withSign = choose(isNegative, operate(Op::Or, magnitude, format.sign), magnitude);
    const auto result = choose(operate(Op::Equal, real, real), withSign, constant(unsignedNumber, format.nan));
    return bitcast(convert(result, unsignedOfSize(type.size)), type);
}

} // namespace warpglass::expr
