#pragma once

#include "base/Result.h"

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

namespace warpglass {

/// The type of a scalar number. Pointers count as unsigned numbers.
struct NumberType {
    /// The last four are FP8. The "Fnuz" kinds have no infinity and no negative zero, whose bits are their NaN.
    enum class Kind { Bool, Signed, Unsigned, Float, BFloat, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz };

    Kind kind = Kind::Signed;
    unsigned size = 4; ///< The size in bytes: 1, 2, 4 or 8. A `Float` of 2 bytes is a half.

    bool operator==(const NumberType&) const = default;
};

constexpr bool isFloat(const NumberType& type) {
    return type.kind >= NumberType::Kind::Float;
}

/// The layout of a float that has fewer than 32 bits.
struct SmallFloatFormat {
    unsigned fractionBits = 0;
    int bias = 0;
    unsigned sign = 0;    ///< The mask of the sign bit.
    unsigned largest = 0; ///< The bits of the largest finite number.
    unsigned nan = 0;     ///< The bits of the NaN that a conversion gives.
    bool hasInfinity = false;
};

/// Returns nothing for any other number.
std::optional<SmallFloatFormat> smallFloatFormat(const NumberType& type);

/// A number, or one of CUDA's vectors of them.
struct ElementType {
    NumberType number;
    unsigned components = 1;

    bool operator==(const ElementType&) const = default;
    unsigned size() const { return number.size * components; }
};

/// Parses the name of a C or CUDA type, such as "const unsigned int", "__half" or "uchar4".
std::optional<ElementType> parseElementType(std::string_view name);
/// "uint32_t", "half", "uchar4".
std::string nameOf(const ElementType& type);
/// Returns all the scalar types, followed by the commonly used vector types.
const std::vector<ElementType>& usualElementTypes();

/// Fills `numbers` from little-endian values that are `stride` bytes apart. Integers of over 53 bits are rounded.
void decodeNumbers(const NumberType& type, const char* bytes, std::size_t stride, std::span<double> numbers);
/// Returns the shortest text that reads back as exactly the same number.
std::string numberText(const NumberType& type, const char* bytes);
/// Returns "1.5" for a scalar, or "(1, 2, 3, 4)" for a vector.
std::string elementText(const ElementType& type, const char* bytes);
/// The inverse of `elementText`. An integer may also be in hexadecimal, after 0x.
Result<std::string> encodeElement(const ElementType& type, std::string_view text);

/// Calls `use` with a zero of the matching C++ type. For a small float, that type is `float`.
auto withNativeType(const NumberType& type, const auto& use) {
    if (isFloat(type))
        return type.size <= 4 ? use(float{}) : use(double{});
    const bool isSigned = type.kind == NumberType::Kind::Signed;
    switch (type.size) {
    case 1:
        return isSigned ? use(std::int8_t{}) : use(std::uint8_t{});
    case 2:
        return isSigned ? use(std::int16_t{}) : use(std::uint16_t{});
    case 4:
        return isSigned ? use(std::int32_t{}) : use(std::uint32_t{});
    default:
        return isSigned ? use(std::int64_t{}) : use(std::uint64_t{});
    }
}

/// Converts the bits of a small float to a `float`.
float widened(const NumberType& type, unsigned bits);

/// Reads one number from its bytes. `Number` must be the type that `withNativeType` gives.
template <typename Number>
Number loadNumber(const NumberType& type, const char* bytes) {
    if constexpr (std::is_same_v<Number, float>) {
        if (type.size < sizeof(float))
            return widened(type, type.size == 1 ? loadNumber<std::uint8_t>(type, bytes)
                                                : loadNumber<std::uint16_t>(type, bytes));
    }
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

} // namespace warpglass
