#include "probes/Syntax.h"

#include "base/Text.h"

#include <algorithm>
#include <bit>

namespace warpglass::probes {
namespace {

struct Literal {
    Type type;
    std::uint64_t bits = 0;
};

/// A name, an operator or a literal of a C expression.
struct Token {
    std::string text;
    std::optional<Literal> literal;
};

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

/// Returns 0 for a token that is not a binary operator.
int precedenceOf(std::string_view text) {
    static const std::map<std::string_view, int> levels{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto found = levels.find(text);
    return found == levels.end() ? 0 : found->second;
}

/// `words` are the words of a type's name in alphabetical order, without `const`.
std::optional<Type> typeNamed(const std::string& words) {
    static const auto types = [] {
        using enum Type::Kind;
        std::map<std::string, Type> all{{"void", {}},
                                        {"bool", boolType},
                                        {"float", floatType},
                                        {"double", doubleType},
                                        {"size_t", sizeType},
                                        {"uintptr_t", sizeType},
                                        {"ptrdiff_t", longType},
                                        {"signed", intType},
                                        {"unsigned", unsignedType}};
        const std::map<std::string, std::uint64_t> sizes{{"char", 1},      {"short", 2},        {"int short", 2},
                                                         {"int", 4},       {"long", 8},         {"int long", 8},
                                                         {"long long", 8}, {"int long long", 8}};
        for (const auto& [name, size] : sizes) {
            all[name] = all[name + " signed"] = all[concat("int", 8 * size, "_t")] = {Signed, size};
            all[name + " unsigned"] = all[concat("uint", 8 * size, "_t")] = {Unsigned, size};
        }
        return all;
    }();
    const auto found = types.find(words);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

template <typename... Operands>
Node nodeOf(Node::Kind kind, std::string text, Operands&&... operands) {
    Node node{.kind = kind, .text = std::move(text)};
    (node.operands.push_back(std::forward<Operands>(operands)), ...);
    return node;
}

std::string shapeOf(const Type& type) {
    return concat(static_cast<int>(type.kind), "/", type.size, type.target ? "*" + shapeOf(*type.target) : "");
}

std::string shapeOf(const Node& node) {
    auto shape = concat("(", static_cast<int>(node.kind), " ", node.text, " ", shapeOf(node.type));
    for (const auto& operand : node.operands)
        shape += shapeOf(operand);
    return shape + ")";
}

class Parser {
public:
    explicit Parser(std::vector<Token> tokens) : m_tokens(std::move(tokens)) {}

    Result<Syntax> whole() {
        WG_TRY(root, choice());
        if (m_at < m_tokens.size())
            return unexpectedToken();
        auto shape = shapeOf(root);
        return Syntax{std::move(root), std::move(m_constants), std::move(shape)};
    }

private:
    std::string_view next() const { return m_at < m_tokens.size() ? std::string_view(m_tokens[m_at].text) : ""; }
    std::optional<Literal> nextLiteral() const {
        return m_at < m_tokens.size() ? m_tokens[m_at].literal : std::nullopt;
    }

    bool accept(std::string_view text) {
        const bool isThere = next() == text;
        m_at += isThere ? 1U : 0U;
        return isThere;
    }

    Error unexpectedToken() const {
        return badInput(next().empty() ? "The expression ends too soon."
                                       : concat("A probe does not understand “", next(), "” there."));
    }

    Status expect(std::string_view text) { return accept(text) ? Status(Done{}) : unexpectedToken(); }

    Result<std::string> name() {
        if (!isIdentifier(next()) || nextLiteral())
            return unexpectedToken();
        return m_tokens[m_at++].text;
    }

    Node constant(const Literal& literal) {
        ++m_at;
        m_constants.push_back(literal.bits);
        return {.type = literal.type, .constant = m_constants.size() - 1};
    }

    Result<Node> choice() {
        WG_TRY(test, binary(1));
        if (!accept("?"))
            return std::move(test);
        WG_TRY(first, choice());
        WG_CHECK(expect(":"));
        WG_TRY(second, choice());
        return nodeOf(Node::Kind::Choice, "", std::move(test), std::move(first), std::move(second));
    }

    Result<Node> binary(int lowest) {
        WG_TRY(left, unary());
        while (precedenceOf(next()) >= lowest) {
            const auto sign = m_tokens[m_at++].text;
            WG_TRY(right, binary(precedenceOf(sign) + 1));
            auto joined = nodeOf(Node::Kind::Binary, sign, std::move(left), std::move(right));
            left = std::move(joined);
        }
        return std::move(left);
    }

    Result<Node> unary() {
        const std::string sign(next());
        if (sign.size() != 1 || !contains("+-!~*&", sign))
            return primary();
        ++m_at;
        // The sign is folded into the literal, so that 5 can be changed to -5 without a rebuild.
        if (auto literal = nextLiteral();
            sign == "-" && literal && literal->type.isNumber() && literal->type.size >= 4) {
            const auto top = std::uint64_t{1} << (8 * literal->type.size - 1);
            literal->bits = literal->type.isInteger() ? 0 - literal->bits : literal->bits ^ top;
            return constant(*literal);
        }
        WG_TRY(operand, unary());
        return nodeOf(Node::Kind::Unary, sign, std::move(operand));
    }

    Result<Node> cast() {
        std::vector<std::string> words;
        while (isIdentifier(next())) {
            if (!accept("const"))
                words.push_back(m_tokens[m_at++].text);
        }
        std::ranges::sort(words);
        auto type = typeNamed(join(words, " "));
        if (!type)
            return badInput("A probe can cast only to C's own types and to pointers to them.");
        while (accept("*"))
            type = pointerTo(*type);
        WG_CHECK(expect(")"));
        WG_TRY(operand, unary());
        auto node = nodeOf(Node::Kind::Cast, "", std::move(operand));
        node.type = *type;
        return node;
    }

    Result<Node> primary() {
        if (const auto literal = nextLiteral())
            return constant(*literal);
        if (accept("(")) {
            if (next() == "const" || typeNamed(std::string(next())))
                return cast();
            WG_TRY(inner, choice());
            WG_CHECK(expect(")"));
            return postfix(std::move(inner));
        }
        WG_TRY(whole, name());
        while (accept("::")) {
            WG_TRY(part, name());
            whole += "::" + part;
        }
        if (!accept("("))
            return postfix(nodeOf(Node::Kind::Name, whole));
        const auto function = whole.substr(whole.starts_with("std::") ? 5 : 0);
        if (!isAnyOf(function, {"isnan", "isinf", "isfinite", "abs", "fabs", "fabsf"}))
            return badInput(concat("A probe cannot call “", whole, "”."));
        WG_TRY(argument, choice());
        WG_CHECK(expect(")"));
        return nodeOf(Node::Kind::Call, function, std::move(argument));
    }

    Result<Node> postfix(Node node) {
        if (accept("[")) {
            WG_TRY(index, choice());
            WG_CHECK(expect("]"));
            return postfix(
                nodeOf(Node::Kind::Unary, "*", nodeOf(Node::Kind::Binary, "+", std::move(node), std::move(index))));
        }
        const bool isPointer = accept("->");
        if (!isPointer && !accept("."))
            return node;
        WG_TRY(member, name());
        return postfix(nodeOf(Node::Kind::Member, member,
                              isPointer ? nodeOf(Node::Kind::Unary, "*", std::move(node)) : std::move(node)));
    }

    std::vector<Token> m_tokens;
    std::size_t m_at = 0;
    std::vector<std::uint64_t> m_constants;
};

} // namespace

Result<Syntax> parseExpression(std::string_view text) {
    WG_TRY(tokens, tokensOf(text));
    return Parser(std::move(tokens)).whole();
}

} // namespace warpglass::probes
