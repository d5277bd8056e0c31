#include "expr/Calculation.h"

#include <bit>
#include <cmath>

namespace warpglass::expr {
namespace {

using Bits = std::uint64_t;

bool isSigned(const NumberType& type) {
    return type.kind == NumberType::Kind::Signed;
}

double realIn(const NumberType& type, Bits bits) {
    return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

template <typename Number>
Bits realBits(const NumberType& type, Number value) {
    return type.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                          : std::bit_cast<Bits>(static_cast<double>(value));
}

/// The GPU clamps to the range of 32 or 64 bits. A narrower result is then cut from that.
Bits clampedInteger(const NumberType& type, const NumberType& from, double value) {
    const int width = type.size == 8 ? 64 : 32;
    const Bits top = Bits{1} << static_cast<unsigned>(width - 1);
    if (std::isnan(value))
        return from.size == 8 || width == 64 ? top : 0;
    if (value >= std::ldexp(1.0, width - (isSigned(type) ? 1 : 0)))
        return isSigned(type) ? top - 1 : ~Bits{0};
    if (!isSigned(type))
        return value < 0 ? 0 : static_cast<Bits>(value);
    return value < -std::ldexp(1.0, width - 1) ? top : static_cast<Bits>(static_cast<std::int64_t>(value));
}

Bits converted(const NumberType& type, const NumberType& from, Bits bits) {
    if (isFloat(from))
        return isFloat(type) ? realBits(type, realIn(from, bits)) : clampedInteger(type, from, realIn(from, bits));
    if (!isFloat(type))
        return bits;
    return isSigned(from) ? realBits(type, static_cast<std::int64_t>(bits)) : realBits(type, bits);
}

template <typename Number>
bool compared(Op op, Number a, Number b) {
    return op == Op::Equal ? a == b : op == Op::NotEqual ? a != b : op == Op::Less ? a < b : a <= b;
}

template <typename Real>
Real onReals(Op op, Real a, Real b, Real c) {
    switch (op) {
    case Op::Add:
        return a + b;
    case Op::Subtract:
        return a - b;
    case Op::Multiply:
        return a * b;
    case Op::MultiplyAdd:
        return std::fma(a, b, c);
    case Op::Divide:
        return a / b;
    case Op::Negate:
        return -a;
    case Op::Min: // The GPU takes -0 to be less than 0.
        return std::isnan(a) || b < a || (a == b && std::signbit(b)) ? b : a;
    case Op::Max:
        return std::isnan(a) || b > a || (a == b && !std::signbit(b)) ? b : a;
    case Op::Abs:
        return std::abs(a);
    case Op::Sqrt:
        return std::sqrt(a);
    case Op::Floor:
        return std::floor(a);
    case Op::Ceil:
        return std::ceil(a);
    case Op::Truncate:
        return std::trunc(a);
    default:
        return std::nearbyint(a);
    }
}

Bits highProduct(const NumberType& type, Bits a, Bits b) {
    if (type.size == 4)
        return a * b >> 32U;
    constexpr Bits low = 0xffffffff;
    const auto middle = (a >> 32U) * (b & low) + ((a & low) * (b & low) >> 32U);
    const auto high = (a >> 32U) * (b >> 32U) + (middle >> 32U) + (((a & low) * (b >> 32U) + (middle & low)) >> 32U);
    return isSigned(type) ? high - (a >> 63U) * b - (b >> 63U) * a : high;
}

Bits quotient(const NumberType& type, Bits a, Bits b) {
    if (!isSigned(type))
        return a / b;
    return b == ~Bits{0} ? 0 - a : static_cast<Bits>(static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b));
}

Bits reversedBits(Bits bits, unsigned width) {
    Bits result = 0;
    for (unsigned bit = 0; bit < width; ++bit)
        result = result << 1U | (bits >> bit & 1U);
    return result;
}

Bits onIntegers(Op op, const NumberType& type, Bits a, Bits b) {
    const unsigned width = 8 * type.size;
    const auto own = extended(unsignedOfSize(type.size), a);
    const bool isNegative = isSigned(type) && a >> 63U != 0;
    const auto bias = isSigned(type) ? Bits{1} << 63U : 0;
    switch (op) {
    case Op::Add:
        return a + b;
    case Op::Subtract:
        return a - b;
    case Op::Multiply:
        return a * b;
    case Op::MultiplyHigh:
        return highProduct(type, a, b);
    case Op::Divide:
        return quotient(type, a, b);
    case Op::Remainder:
        return a - quotient(type, a, b) * b;
    case Op::And:
        return a & b;
    case Op::Or:
        return a | b;
    case Op::Xor:
        return a ^ b;
    case Op::Not:
        return ~a;
    case Op::ShiftLeft:
        return b >= width ? 0 : a << b;
    case Op::ShiftRight:
        return isNegative ? ~(b >= width ? 0 : ~a >> b) : b >= width ? 0 : a >> b;
    case Op::Negate:
        return 0 - a;
    case Op::Min:
        return std::min(a ^ bias, b ^ bias) ^ bias;
    case Op::Max:
        return std::max(a ^ bias, b ^ bias) ^ bias;
    case Op::Abs:
        return isNegative ? 0 - a : a;
    case Op::PopCount:
        return static_cast<Bits>(std::popcount(own));
    case Op::LeadingZeros:
        return width - static_cast<Bits>(std::bit_width(own));
    case Op::ReverseBits:
        return reversedBits(a, width);
    default:
        return compared(op, a ^ bias, b ^ bias) ? 1 : 0;
    }
}

} // namespace

std::uint64_t extended(const NumberType& type, std::uint64_t bits) {
    const unsigned unused = 64 - 8 * type.size;
    return isSigned(type) ? static_cast<Bits>(static_cast<std::int64_t>(bits << unused) >> unused)
                          : bits << unused >> unused;
}

std::optional<std::uint64_t> calculate(Op op, const NumberType& type, const NumberType& from,
                                       std::span<const std::uint64_t> operands) {
    const auto a = operands[0];
    const auto b = operands.size() > 1 ? operands[1] : 0;
    if (op == Op::Convert || op == Op::Bitcast)
        return extended(type, op == Op::Convert ? converted(type, from, a) : a);
    if (!isFloat(from)) {
        const bool dividesByZero = (op == Op::Divide || op == Op::Remainder) && b == 0;
        return dividesByZero ? std::nullopt : std::optional(extended(type, onIntegers(op, from, a, b)));
    }
    const auto x = realIn(from, a);
    const auto y = realIn(from, b);
    const auto z = realIn(from, operands.back());
    if (isComparison(op))
        return compared(op, x, y) ? 1 : 0;
    if (from.size == 8)
        return realBits(from, onReals(op, x, y, z));
    return realBits(from, onReals(op, static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)));
}

} // namespace warpglass::expr
