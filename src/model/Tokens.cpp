#include "model/Tokens.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass {
namespace {

std::size_t numberLength(std::string_view text) {
    const std::string_view exponents = lowerCase(text.substr(0, 2)) == "0x" ? "pP" : "eE";
    std::size_t length = 1;
    while (length < text.size() &&
           (isIdentifierCharacter(text[length]) || text[length] == '.' || text[length] == '\'' ||
            ((text[length] == '+' || text[length] == '-') && contains(exponents, text.substr(length - 1, 1)))))
        ++length;
    return length;
}

} // namespace

bool isNumberToken(std::string_view token) {
    const auto digit = token.substr(token.starts_with('.') ? 1 : 0, 1);
    return !digit.empty() && contains("0123456789", digit);
}

std::string_view firstToken(std::string_view text) {
    if (isNumberToken(text))
        return text.substr(0, numberLength(text));
    if (isIdentifierCharacter(text[0]))
        return {text.begin(), std::ranges::find_if_not(text, isIdentifierCharacter)};
    if (text[0] == '"' || text[0] == '\'') {
        for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
            if (text[at] == text[0])
                return text.substr(0, at + 1);
        }
        return {};
    }
    for (const std::string_view symbol : {"<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "->",
                                          "<<",  ">>",  "::", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
        if (text.starts_with(symbol))
            return text.substr(0, symbol.size());
    }
    return text.substr(0, 1);
}

} // namespace warpglass
