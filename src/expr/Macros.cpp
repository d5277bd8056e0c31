#include "expr/Macros.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::expr {
namespace {

using Position = Tokens::const_iterator;

/// Splits the bracketed arguments at `at`, and moves it past them.
std::optional<std::vector<Tokens>> takeArguments(Position& at, Position end) {
    std::vector<Tokens> arguments(1);
    for (int depth = 1; ++at != end;) {
        depth += at->text == "(" ? 1 : at->text == ")" ? -1 : 0;
        if (depth == 0) {
            ++at;
            return arguments.size() == 1 && arguments[0].empty() ? std::vector<Tokens>() : arguments;
        }
        if (depth == 1 && at->text == ",")
            arguments.emplace_back();
        else
            arguments.back().push_back(*at);
    }
    return std::nullopt;
}

class Expander {
public:
    explicit Expander(const Scope& scope) : m_scope(scope) {}

    Result<Tokens> expand(const Tokens& tokens) {
        Tokens result;
        for (auto at = tokens.begin(); at != tokens.end();) {
            const bool isPart = !result.empty() && isAnyOf(result.back().text, {".", "->", "@"});
            const auto& token = *at++;
            WG_TRY(macro, isPart ? std::optional<Macro>() : macroNamed(token));
            if (!macro || (macro->parameters && (at == tokens.end() || at->text != "("))) {
                result.push_back(token);
                continue;
            }
            const auto arguments = macro->parameters ? takeArguments(at, tokens.end()) : std::vector<Tokens>();
            const TextRange range{token.range.start, std::max(token.range.end, at[-1].range.end)};
            if (!arguments || (macro->parameters && arguments->size() != macro->parameters->size()))
                return errorAt(range, concat("The macro “", token.text, "” takes ",
                                             counted(macro->parameters->size(), "argument"), "."));
            WG_TRY(replacement, replace(token.text, *macro, *arguments, range));
            result.insert(result.end(), replacement.begin(), replacement.end());
            if (result.size() > mostTokens || ++m_replacements > mostTokens)
                return errorAt(
                    range, concat("With its macros replaced, the expression has more than ", mostTokens, " parts."));
        }
        return result;
    }

    bool hasReplaced() const { return m_replacements > 0; }

private:
    Result<std::optional<Macro>> macroNamed(const Token& token) const {
        if (!isIdentifier(token.text) || token.literal || std::ranges::count(m_active, token.text) > 0 ||
            m_scope.findLocal(token.text))
            return std::optional<Macro>();
        auto macro = m_scope.findMacro(token.text);
        return macro ? macro : errorAt(token.range, macro.error().message);
    }

    Result<Tokens> replace(const std::string& name, const Macro& macro, const std::vector<Tokens>& arguments,
                           const TextRange& range) {
        auto body = lex(macro.body);
        if (!body || m_active.size() > 64)
            return errorAt(range, concat("The macro “", name, "” does not stand for an expression."));
        const auto parameters = macro.parameters.value_or(std::vector<std::string>());
        Tokens substituted;
        for (auto& token : *body) {
            if (const auto parameter = std::ranges::find(parameters, token.text); parameter != parameters.end()) {
                WG_TRY(argument, expand(arguments[static_cast<std::size_t>(parameter - parameters.begin())]));
                substituted.insert(substituted.end(), argument.begin(), argument.end());
                continue;
            }
            token.range = range;
            if (token.literal)
                token.literal->index.reset();
            substituted.push_back(std::move(token));
        }
        m_active.push_back(name);
        auto result = expand(substituted);
        m_active.pop_back();
        return result;
    }

    const Scope& m_scope;
    std::vector<std::string> m_active; ///< A macro is not replaced inside its own body.
    std::size_t m_replacements = 0;
};

} // namespace

Result<bool> expandMacros(Tokens& tokens, const Scope& scope) {
    Expander expander(scope);
    WG_TRY(expanded, expander.expand(tokens));
    tokens = std::move(expanded);
    return expander.hasReplaced();
}

} // namespace warpglass::expr
