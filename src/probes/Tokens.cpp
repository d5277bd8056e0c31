#include "probes/Tokens.h"

#include "base/Text.h"

#include <algorithm>
#include <bit>

namespace warpglass::probes {
namespace {

bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

template <typename Real, typename Bits>
std::optional<Literal> realOf(const Type& type, std::string_view text) {
    const bool isHex = text.starts_with("0x");
    text.remove_prefix(isHex ? 2 : 0);
    Real value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] =
        std::from_chars(text.data(), end, value, isHex ? std::chars_format::hex : std::chars_format::general);
    return error == std::errc{} && stop == end ? std::optional(Literal{type, std::bit_cast<Bits>(value)})
                                               : std::nullopt;
}

std::optional<Literal> integerOf(std::string_view text) {
    const auto suffix = text.substr(text.find_last_not_of("ul") + 1);
    text.remove_suffix(suffix.size());
    const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : text.starts_with('0') ? 8 : 10;
    const auto value = parseNumber<std::uint64_t>(text.substr(base == 16 || base == 2 ? 2 : 0), base);
    if (!value || !isAnyOf(suffix, {"", "u", "l", "ul", "lu", "ll", "ull", "llu"}))
        return std::nullopt;
    for (const auto& type : {intType, unsignedType, longType, sizeType}) {
        const bool isSigned = type.kind == Type::Kind::Signed;
        const bool isAllowed =
            (isSigned ? !contains(suffix, "u") : contains(suffix, "u") || base != 10 || type.size == 8) &&
            (type.size == 8 || !contains(suffix, "l"));
        if (isAllowed && std::bit_width(*value) <= 8 * type.size - (isSigned ? 1 : 0))
            return Literal{type, *value};
    }
    return std::nullopt;
}

std::optional<Literal> numberOf(std::string_view written) {
    const auto text = replaceAll(lowerCase(written), "'", "");
    if (text.find_first_of(text.starts_with("0x") ? "p" : ".e") == std::string::npos)
        return integerOf(text);
    return text.ends_with('f') ? realOf<float, std::uint32_t>(floatType, text.substr(0, text.size() - 1))
                               : realOf<double, std::uint64_t>(doubleType, text);
}

std::optional<Literal> characterOf(std::string_view text) {
    constexpr std::string_view escapes = "0ntr\\'\"";
    constexpr std::string_view meanings("\0\n\t\r\\'\"", escapes.size());
    const auto literal = [](char value) { return Literal{intType, static_cast<std::uint32_t>(value)}; };
    if (text.size() == 3 && text[1] != '\\' && text.ends_with('\''))
        return literal(text[1]);
    if (text.size() == 4 && text[1] == '\\' && escapes.find(text[2]) != std::string_view::npos && text.ends_with('\''))
        return literal(meanings[escapes.find(text[2])]);
    return std::nullopt;
}

std::size_t numberLength(std::string_view text) {
    const std::string_view exponents = lowerCase(text.substr(0, 2)) == "0x" ? "pP" : "eE";
    std::size_t length = 1;
    while (length < text.size() &&
           (isIdentifierCharacter(text[length]) || text[length] == '.' || text[length] == '\'' ||
            ((text[length] == '+' || text[length] == '-') && contains(exponents, text.substr(length - 1, 1)))))
        ++length;
    return length;
}

Result<Token> firstToken(std::string_view text) {
    const bool isNumber = isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]));
    if (isNumber || text[0] == '\'') {
        const auto written = text.substr(0, isNumber ? numberLength(text) : text.starts_with("'\\") ? 4 : 3);
        const auto literal = isNumber ? numberOf(written) : characterOf(written);
        if (!literal)
            return badInput(concat("“", written, "” is not a number that a probe can use."));
        return Token{std::string(written), literal};
    }
    if (isIdentifierCharacter(text[0])) {
        const std::string word(text.begin(), std::ranges::find_if_not(text, isIdentifierCharacter));
        if (word == "true" || word == "false")
            return Token{word, Literal{boolType, word == "true" ? 1U : 0U}};
        return Token{word, word == "nullptr" || word == "NULL" ? std::optional(Literal{pointerTo({})}) : std::nullopt};
    }
    if (isAnyOf(text.substr(0, 2), {"&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "->", "::", "++", "--"}))
        return Token{std::string(text.substr(0, 2))};
    if (contains("+-*/%&|^~!<>?:.()[]", text.substr(0, 1)))
        return Token{std::string(1, text[0])};
    return badInput(concat("A probe does not understand “", text, "”."));
}

} // namespace

Result<std::vector<Token>> tokensOf(std::string_view expression) {
    // This also bounds how deeply the parser and the compiler recurse.
    constexpr std::size_t mostTokens = 500;
    std::vector<Token> tokens;
    for (auto rest = trim(expression); !rest.empty(); rest = trim(rest.substr(tokens.back().text.size()))) {
        if (tokens.size() == mostTokens)
            return badInput(concat("The expression has more than ", mostTokens, " parts."));
        WG_TRY(token, firstToken(rest));
        tokens.push_back(std::move(token));
    }
    return tokens;
}

} // namespace warpglass::probes
