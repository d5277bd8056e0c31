#include "inspect/Conditions.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::inspect {
namespace {

/// Splits a text at the given operators where they are outside all brackets. Returns nothing if there are none.
std::vector<std::string_view> operandsOf(std::string_view text, std::initializer_list<std::string_view> operators) {
    std::vector<std::string_view> operands;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += text[at] == '(' || text[at] == '[' ? 1 : text[at] == ')' || text[at] == ']' ? -1 : 0;
        const auto rest = text.substr(at);
        const auto* found = std::ranges::find_if(operators, [&](auto each) { return rest.starts_with(each); });
        if (rest.starts_with("->") || rest.starts_with("<<") || rest.starts_with(">>")) {
            ++at;
        } else if (depth == 0 && found != operators.end()) {
            operands.push_back(trim(text.substr(start, at - start)));
            start = at + found->size();
            at = start - 1;
        }
    }
    if (!operands.empty())
        operands.push_back(trim(text.substr(start)));
    return operands;
}

/// Returns the immediate subexpressions of an expression.
std::vector<std::string_view> partsOfCondition(std::string_view text) {
    if (auto terms = operandsOf(text, {"&&", "||"}); !terms.empty())
        return terms;
    if (auto sides = operandsOf(text, {"==", "!=", "<=", ">=", "<", ">"}); !sides.empty())
        return sides;
    if (auto operands = operandsOf(text, {"+", "/", "%"}); !operands.empty())
        return operands;
    if (text.starts_with('(') && text.ends_with(')'))
        return {trim(text.substr(1, text.size() - 2))};
    return {};
}

} // namespace

std::string asTest(std::string_view condition) {
    return concat("(", condition, ") ? 1 : 0");
}

bool passed(const Value& test) {
    // The value is parsed as hexadecimal in case the user has changed the output radix in the console.
    return test.wasRead() && parseHex(test.text) != 0U;
}

Result<std::string> describeFailure(engine::StopReader& reader, const std::string& condition, const Value& failure) {
    auto culprit = trim(condition);
    for (auto parts = partsOfCondition(culprit); !parts.empty();) {
        const auto part = parts.front();
        parts.erase(parts.begin());
        WG_TRY(value, reader.variables().evaluate(std::string(part)));
        if (value == failure) {
            culprit = part;
            parts = partsOfCondition(part);
        }
    }
    return failure.state == ValueState::OptimizedOut ? concat("“", culprit, "” is optimized out there.")
                                                     : concat("“", culprit, "” cannot be evaluated: ", failure.text);
}

} // namespace warpglass::inspect
