#include "inspect/Conditions.h"

#include "base/Text.h"
#include "expr/Syntax.h"

namespace warpglass::inspect {
namespace {

/// Returns the innermost part of an expression that fails as the whole does.
Result<std::string> culpritIn(engine::StopReader& reader, const std::string& text, const expr::Node& whole,
                              const Value& failure) {
    const auto textOf = [&](const expr::Node& node) {
        return text.substr(node.range.start, node.range.end - node.range.start);
    };
    // The pointer in `p->x` or `p[i]` is rarely at fault by itself, and the whole access says more.
    const bool isOperator = whole.kind == expr::Node::Kind::Binary || whole.kind == expr::Node::Kind::Choice;
    for (const auto& part : isOperator ? std::span(whole.operands) : std::span<const expr::Node>()) {
        WG_TRY(value, part.kind == expr::Node::Kind::Literal ? Value() : reader.variables().evaluate(textOf(part)));
        if (value == failure)
            return culpritIn(reader, text, part, failure);
    }
    return textOf(whole);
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
    const auto syntax = expr::parse(condition);
    WG_TRY(culprit, syntax ? culpritIn(reader, condition, syntax->root, failure) : std::string(trim(condition)));
    return failure.state == ValueState::OptimizedOut ? concat("“", culprit, "” is optimized out there.")
                                                     : concat("“", culprit, "” cannot be evaluated: ", failure.text);
}

} // namespace warpglass::inspect
