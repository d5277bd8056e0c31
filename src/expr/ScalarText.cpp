#include "expr/ScalarText.h"

#include "base/Text.h"
#include "expr/Calculation.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace warpglass::expr {
namespace {

template <typename Number, typename... Format>
void appendChars(std::string& text, Number number, Format... format) {
    std::array<char, 64> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format...).ptr);
}

void appendReal(const NumberType& type, std::uint64_t bits, std::string& text) {
    const auto small = smallFloatFormat(type);
    const double real = small            ? widened(type, static_cast<unsigned>(bits))
                        : type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                         : std::bit_cast<double>(bits);
    const unsigned fractionBits = small ? small->fractionBits : type.size == 4 ? 23 : 52;
    if (std::isnan(real) && type.size == 1)
        text += "nan";
    else if (std::isnan(real))
        text +=
            concat(std::signbit(real) ? "-" : "", "nan(", toHex(bits & ((std::uint64_t{1} << fractionBits) - 1)), ")");
    else
        appendChars(text, real, std::chars_format::general,
                    type == bfloatNumber ? 4
                    : type == halfNumber ? 5
                    : type.size == 8     ? 17
                                         : 9);
}

void appendCharacter(char character, char quote, std::string& text) {
    constexpr std::string_view special = "\a\b\t\n\v\f\r\\";
    constexpr std::string_view letters = "abtnvfr\\";
    const auto octalDigit = [](unsigned number) { return static_cast<char>('0' + number % 8); };
    const unsigned byte = static_cast<unsigned char>(character);
    if (const auto known = special.find(character); known != std::string_view::npos || character == quote)
        text += {'\\', character == quote ? quote : letters[known]};
    else if (byte >= ' ' && byte <= '~')
        text += character;
    else
        text += {'\\', octalDigit(byte / 64), octalDigit(byte / 8), octalDigit(byte)};
}

/// Returns the length of the letter beyond ASCII that the bytes begin with, or 0 if there is none.
std::size_t letterLength(std::string_view bytes) {
    const auto at = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
    const auto length = static_cast<std::size_t>(std::countl_one(at(0)));
    if (length < 2 || length > 4 || length > bytes.size())
        return 0;
    std::uint32_t code = at(0) & (0x7fU >> length);
    for (std::size_t index = 1; index < length; ++index)
        code = at(index) >> 6U == 2 ? code << 6U | (at(index) & 0x3fU) : 0x110000;
    const std::uint32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
    return code >= least && code < 0x110000 && code >> 11U != 0x1b ? length : 0;
}

} // namespace

void appendNumber(const NumberType& type, std::uint64_t bits, Radix radix, std::string& text) {
    const auto own = extended(unsignedOfSize(type.size), bits);
    if (isFloat(type)) {
        appendReal(type, own, text);
    } else if (type == boolNumber && own < 2) {
        text += own == 1 ? "true" : "false";
    } else if (radix == Radix::Default || radix == Radix::Decimal) {
        type.kind == NumberType::Kind::Signed ? appendChars(text, static_cast<std::int64_t>(extended(type, bits)))
                                              : appendChars(text, own);
    } else {
        text += radix == Radix::Octal ? (own == 0 ? "" : "0") : radix == Radix::Binary ? "0b" : "0x";
        const auto start = static_cast<std::ptrdiff_t>(text.size());
        appendChars(text, own, radix == Radix::Octal ? 8 : radix == Radix::Binary ? 2 : 16);
        if (radix == Radix::UpperHex)
            std::transform(text.begin() + start, text.end(), text.begin() + start,
                           [](char digit) { return static_cast<char>(std::toupper(digit)); });
    }
}

void appendScalar(const Type& type, std::uint64_t bits, Radix radix, std::string& text) {
    if (type.kind == Type::Kind::Pointer) {
        text += toHex(bits);
        return;
    }
    for (const auto& [name, value] : type.body().enumerators) {
        if (extended(type.number, value) == extended(type.number, bits) && radix != Radix::Decimal) {
            text += name;
            return;
        }
    }
    appendNumber(type.number, bits, radix, text);
    if (type.kind == Type::Kind::Number && type.size == 1 && type.isInteger() && type.number != boolNumber &&
        radix == Radix::Default) {
        text += " '";
        appendCharacter(static_cast<char>(bits), '\'', text);
        text += '\'';
    }
}

void appendQuoted(std::string_view bytes, std::string& text) {
    text += '"';
    while (!bytes.empty()) {
        const auto length = letterLength(bytes);
        if (length > 0)
            text += bytes.substr(0, length);
        else
            appendCharacter(bytes.front(), '"', text);
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    text += '"';
}

} // namespace warpglass::expr
