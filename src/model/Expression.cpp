#include "model/Expression.h"

#include "base/Text.h"
#include "model/Tokens.h"

#include <algorithm>

namespace warpglass {
namespace {

struct Token {
    std::string_view text;
    int depth = 0; ///< How many brackets enclose the token. A bracket counts as outside its own pair.
};

using Tokens = std::vector<Token>;

/// Gives nothing when brackets or quotes do not pair up.
std::optional<Tokens> tokenize(std::string_view text) {
    Tokens tokens;
    std::string closers;
    for (text = trim(text); !text.empty(); text = trim(text.substr(tokens.back().text.size()))) {
        const auto token = firstToken(text);
        if (token.empty())
            return std::nullopt;
        if (contains(")]}", text.substr(0, 1))) {
            if (!closers.ends_with(text[0]))
                return std::nullopt;
            closers.pop_back();
        }
        tokens.push_back({token, static_cast<int>(closers.size())});
        if (const auto kind = std::string_view("([{").find(text[0]); kind != std::string_view::npos)
            closers += ")]}"[kind];
    }
    return closers.empty() ? std::optional(tokens) : std::nullopt;
}

bool assigns(const Token& token) {
    const auto text = token.text;
    const bool compares = text == "==" || text == "!=" || text == "<=" || text == ">=";
    return text == "++" || text == "--" || (text.ends_with('=') && !compares);
}

std::string_view textOf(const Token* first, const Token* end) {
    const auto last = (end - 1)->text;
    return {first->text.data(), static_cast<std::size_t>(last.data() + last.size() - first->text.data())};
}

/// Narrows the filter if the tokens read like `blockIdx.x < 3`.
bool narrow(ThreadFilter& filter, const Token* token, const Token* end) {
    if (end - token != 5 || token[1].text != "." || (token[0].text != "blockIdx" && token[0].text != "threadIdx"))
        return false;
    const auto axis = token[2].text.size() == 1 ? std::string_view("xyz").find(token[2].text) : std::string_view::npos;
    const auto number = parseNumber<std::uint32_t>(token[4].text);
    const bool octal = token[4].text.size() > 1 && token[4].text.starts_with('0');
    if (axis == std::string_view::npos || !number || octal || *number == Range::unbounded)
        return false;

    const auto comparison = token[3].text;
    Range wanted;
    if (comparison == "==")
        wanted = {*number, *number};
    else if (comparison == "<=" || (comparison == "<" && *number > 0))
        wanted.last = comparison == "<" ? *number - 1 : *number;
    else if (comparison == ">=" || comparison == ">")
        wanted.first = comparison == ">" ? *number + 1 : *number;
    else
        return false;
    Range& range = (token[0].text == "blockIdx" ? filter.block : filter.thread)[axis];
    range = {std::max(range.first, wanted.first), std::min(range.last, wanted.last)};
    return true;
}

void splitTerms(const Token* first, const Token* end, ThreadFilter& filter, std::vector<std::string>& rest) {
    if (first == end)
        return;
    const int depth = first->depth;
    const auto findOuter = [&](const Token* from, std::string_view text) {
        return std::find_if(from, end, [&](const Token& token) { return token.depth == depth && token.text == text; });
    };
    const bool chain = findOuter(first, "||") == end && findOuter(first, "?") == end && findOuter(first, ",") == end;
    if (chain && findOuter(first, "&&") != end) {
        for (const Token* term = first; term != end;) {
            const Token* termEnd = findOuter(term, "&&");
            splitTerms(term, termEnd, filter, rest);
            term = termEnd == end ? end : termEnd + 1;
        }
        return;
    }
    constexpr int deepestUnwrapped = 16;
    if (first->text == "(" && findOuter(first, ")") == end - 1 && depth < deepestUnwrapped)
        splitTerms(first + 1, end - 1, filter, rest);
    else if (!narrow(filter, first, end))
        rest.push_back(concat("(", textOf(first, end), ")"));
}

/// Returns the first token of the operand that a postfix operator applies to.
const Token* startOfOperand(const Tokens& tokens, const Token& postfix) {
    const auto isPart = [&](const Token& token) {
        return token.depth > postfix.depth ||
               (token.depth == postfix.depth &&
                (isIdentifierCharacter(token.text[0]) || contains("|.|->|::|[|]|(|)|", concat("|", token.text, "|"))));
    };
    const Token* first = &postfix;
    while (first != tokens.data() && isPart(first[-1]))
        --first;
    return first;
}

} // namespace

Status checkReadOnly(std::string_view expression) {
    const auto tokens = tokenize(expression);
    if (!tokens)
        return badInput(concat("The brackets or quotes in \"", expression, "\" do not pair up."));
    if (tokens->empty())
        return badInput("The expression is empty.");
    if (const auto found = std::find_if(tokens->begin(), tokens->end(), assigns); found != tokens->end()) {
        return badInput(concat("\"", expression, "\" would change the program with ", found->text,
                               found->text == "=" ? ". To compare, write ==." : "."));
    }
    return Done{};
}

Result<std::string> expandCoordinateMacros(std::string_view condition) {
    std::string text(condition);
    for (const std::string_view builtin : {"blockIdx", "threadIdx"}) {
        const auto macro = concat("@", builtin);
        for (auto start = text.find(macro); start != std::string::npos; start = text.find(macro, start)) {
            const auto end = text.find(')', start);
            const auto arguments = end == std::string::npos
                                       ? std::string_view()
                                       : trim(std::string_view(text).substr(0, end + 1).substr(start + macro.size()));
            const auto index = parseTriple<ThreadTag>(arguments);
            if (!index)
                return badInput(concat(macro, " takes up to three whole numbers, as in ", macro, "(4,0,0)."));
            text.replace(start, end + 1 - start,
                         concat("(", builtin, ".x==", index->x, " && ", builtin, ".y==", index->y, " && ", builtin,
                                ".z==", index->z, ")"));
        }
    }
    return text;
}

std::optional<ArrayView> parseArrayView(std::string_view expression) {
    const auto tokens = tokenize(expression);
    if (!tokens || tokens->size() < 3)
        return std::nullopt;
    const Token* comma = &(*tokens)[tokens->size() - 2];
    const auto length = parseNumber<std::uint32_t>(tokens->back().text);
    if (comma->text != "," || !length)
        return std::nullopt;
    return ArrayView{asOperand(textOf(tokens->data(), comma)), *length};
}

std::string expandArrayView(std::string_view expression) {
    const auto view = parseArrayView(expression);
    return view ? concat(view->pointer, "[0]@", view->length) : std::string(expression);
}

std::string asOperand(std::string_view expression) {
    const auto isPostfixPart = [](const Token& token) {
        return token.depth > 0 || isIdentifierCharacter(token.text[0]) || token.text == "." || token.text == "->" ||
               token.text == "::" || token.text == "[" || token.text == "]";
    };
    const auto tokens = tokenize(expression);
    if (tokens && std::all_of(tokens->begin(), tokens->end(), isPostfixPart))
        return std::string(expression);
    return concat("(", expression, ")");
}

bool mayFollowPointers(std::string_view expression) {
    std::string_view previous = "(";
    for (const auto& token : tokenize(expression).value_or(Tokens())) {
        if (token.text == "[" || token.text == "->" || (token.text == "*" && !isIdentifierCharacter(previous.front())))
            return true;
        previous = token.text;
    }
    return false;
}

std::vector<std::string> namesIn(std::string_view expression) {
    std::vector<std::string> names;
    std::string_view previous;
    for (const auto& token : tokenize(expression).value_or(Tokens())) {
        if (isIdentifier(token.text) && previous != "." && previous != "->" && previous != "::")
            names.emplace_back(token.text);
        previous = token.text;
    }
    return names;
}

std::vector<std::string_view> scopedNamesIn(std::string_view expression) {
    std::vector<std::string_view> names;
    const auto tokens = tokenize(expression).value_or(Tokens());
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto previous = at > 0 ? tokens[at - 1].text : "";
        if (!isIdentifier(tokens[at].text) || previous == "." || previous == "->" || previous == "$" || previous == "@")
            continue;
        const auto first = at - (previous == "::" ? 1 : 0);
        while (at + 2 < tokens.size() && tokens[at + 1].text == "::")
            at += 2;
        names.push_back(textOf(&tokens[first], &tokens[at] + 1));
    }
    return names;
}

std::vector<std::string_view> subscriptedIn(std::string_view expression) {
    std::vector<std::string_view> operands;
    const auto tokens = tokenize(expression).value_or(Tokens());
    for (const auto& token : tokens) {
        if (const auto* first = token.text == "[" ? startOfOperand(tokens, token) : &token; first != &token)
            operands.push_back(textOf(first, &token));
    }
    return operands;
}

std::vector<std::string_view> membersIn(std::string_view expression) {
    std::vector<std::string_view> members;
    const auto tokens = tokenize(expression).value_or(Tokens());
    const auto selects = [&](std::size_t at) {
        return at < tokens.size() && (tokens[at].text == "." || tokens[at].text == "->");
    };
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        if (selects(at) && !selects(at + 2))
            members.push_back(textOf(startOfOperand(tokens, tokens[at]), &tokens[at + 1] + 1));
    }
    return members;
}

SplitCondition splitCondition(std::string_view condition) {
    const auto tokens = tokenize(condition);
    if (!tokens)
        return {{}, std::string(condition)};
    SplitCondition split;
    std::vector<std::string> rest;
    splitTerms(tokens->data(), tokens->data() + tokens->size(), split.filter, rest);
    split.rest = join(rest, " && ");
    return split;
}

bool isLaunchStub(std::string_view function) {
    return contains(function, launchStubPrefix);
}

std::string withoutParameters(std::string_view signature) {
    // If one of these follows the last ")", it closes a template argument, a lambda or an anonymous namespace.
    if (signature.find_first_of(">:}", signature.rfind(')')) != std::string_view::npos)
        return std::string(signature);
    int depth = 0;
    for (auto at = signature.rfind(')'); at != std::string_view::npos; --at) {
        depth += signature[at] == ')' ? 1 : signature[at] == '(' ? -1 : 0;
        if (depth == 0)
            return std::string(signature.substr(0, at));
    }
    return std::string(signature);
}

} // namespace warpglass
