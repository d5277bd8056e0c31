#include "engines/cudagdb/ValueLayout.h"

#include "base/Text.h"

#include <array>
#include <cmath>
#include <limits>

namespace warpglass::cudagdb {
namespace {

/// Returns how many bits a float's fraction has, and with how many digits cuda-gdb prints it.
std::pair<unsigned, int> fractionAndDigitsOf(const NumberType& type) {
    if (type.kind == NumberType::Kind::BFloat)
        return {7, 4};
    return type.size == 2 ? std::pair(10U, 5) : type.size == 4 ? std::pair(23U, 9) : std::pair(52U, 17);
}

void printNan(const NumberType& type, const char* bytes, std::string& text) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, type.size);
    const bool isNegative = (bits >> (8 * type.size - 1)) != 0;
    const auto fraction = bits & ((std::uint64_t{1} << fractionAndDigitsOf(type).first) - 1);
    text += concat(isNegative ? "-" : "", "nan(", toHex(fraction), ")");
}

void printNumber(const NumberType& type, const char* bytes, std::string& text) {
    if (type.kind == NumberType::Kind::Bool && (*bytes == 0 || *bytes == 1)) {
        text += *bytes == 1 ? "true" : "false";
        return;
    }
    withNativeType(type, [&]<typename Number>(Number) {
        const auto number = loadNumber<Number>(type, bytes);
        std::array<char, 32> digits{};
        char* const last = digits.data() + digits.size();
        if constexpr (std::is_integral_v<Number>) {
            text.append(digits.data(), std::to_chars(digits.data(), last, number).ptr);
        } else if (std::isnan(number)) {
            printNan(type, bytes, text);
        } else {
            const int precision = fractionAndDigitsOf(type).second;
            text.append(digits.data(),
                        std::to_chars(digits.data(), last, number, std::chars_format::general, precision).ptr);
        }
    });
}

/// Prints bytes as a C string literal, without the one trailing zero that such a literal implies.
void printString(std::string_view bytes, std::string& text) {
    constexpr std::string_view special = "\a\b\t\n\v\f\r\"\\";
    constexpr std::string_view letters = "abtnvfr\"\\";
    const auto octalDigit = [](unsigned number) { return static_cast<char>('0' + number % 8); };
    bytes.remove_suffix(bytes.ends_with('\0') ? 1 : 0);
    text += '"';
    for (const char character : bytes) {
        const unsigned byte = static_cast<unsigned char>(character);
        if (const auto known = special.find(character); known != std::string_view::npos)
            text += {'\\', letters[known]};
        else if (byte >= ' ' && byte <= '~')
            text += character;
        else
            text += {'\\', octalDigit(byte / 64), octalDigit(byte / 8), octalDigit(byte)};
    }
    text += '"';
}

/// Prints the part of the value that the extents from `dimension` on describe, which takes up all of `bytes`.
void printPart(const ValueLayout& layout, std::size_t dimension, std::string_view bytes, std::string& text) {
    const auto dimensionsLeft = layout.extents.size() - dimension;
    if (dimensionsLeft == 0 && layout.number)
        return printNumber(*layout.number, bytes.data(), text);
    if (dimensionsLeft == 1 && layout.isText())
        return printString(bytes, text);
    text += '{';
    const auto count = dimensionsLeft > 0 ? layout.extents[dimension] : layout.members.size();
    for (std::size_t index = 0; index < count; ++index) {
        if (index > 0)
            text += ", ";
        if (dimensionsLeft > 0) {
            const auto stride = bytes.size() / count;
            printPart(layout, dimension + 1, bytes.substr(index * stride, stride), text);
        } else {
            const auto& member = layout.members[index];
            text.append(member.name).append(" = ");
            printPart(member, 0, bytes.substr(member.offset, member.totalSize()), text);
        }
    }
    text += '}';
}

} // namespace

std::uint64_t ValueLayout::totalSize() const {
    constexpr auto most = std::numeric_limits<std::uint64_t>::max();
    auto total = size;
    for (const auto extent : extents)
        total = extent != 0 && total > most / extent ? most : total * extent;
    return total;
}

bool ValueLayout::isText() const {
    return number && number->size == 1 && number->kind != NumberType::Kind::Bool && !extents.empty();
}

bool ValueLayout::isPrintable() const {
    return !number || number->size > 1 || number->kind == NumberType::Kind::Bool || isText();
}

std::string printValue(const ValueLayout& layout, std::string_view bytes) {
    std::string text;
    printPart(layout, 0, bytes.substr(0, layout.totalSize()), text);
    return text;
}

} // namespace warpglass::cudagdb
