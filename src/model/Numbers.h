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
    enum class Kind { Bool, Signed, Unsigned, Float, BFloat };

    Kind kind = Kind::Signed;
    unsigned size = 4; ///< The size in bytes: 1, 2, 4 or 8. A `Float` of 2 bytes is a half.

    bool operator==(const NumberType&) const = default;
};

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

/// Calls `use` with a zero of the matching C++ type. For a 16-bit float, that type is `float`.
auto withNativeType(const NumberType& type, const auto& use) {
    if (type.kind == NumberType::Kind::Float || type.kind == NumberType::Kind::BFloat)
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

/// Converts the bits of a half or a bfloat16 to a `float`.
float widened(NumberType::Kind kind, std::uint16_t bits);

/// Reads one number from its bytes. `Number` must be the type that `withNativeType` gives.
template <typename Number>
Number loadNumber(const NumberType& type, const char* bytes) {
    if constexpr (std::is_same_v<Number, float>) {
        if (type.size == sizeof(std::uint16_t))
            return widened(type.kind, loadNumber<std::uint16_t>(type, bytes));
    }
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

} // namespace warpglass
