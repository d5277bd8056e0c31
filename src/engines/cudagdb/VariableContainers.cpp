// The part of `GdbVariables` that shows containers as arrays.
#include "engines/cudagdb/Evaluation.h"
#include "engines/cudagdb/GdbThreads.h"
#include "engines/cudagdb/GdbVariables.h"
#include "model/Expression.h"

namespace warpglass::cudagdb {

Result<std::optional<Container>> GdbVariables::containerOf(const std::string& expression) {
    WG_TRY(value, read(throughReference(expression)));
    return asContainer(m_channel, expression, value);
}

Status GdbVariables::openContainer(Variable& variable) {
    WG_TRY(container, asContainer(m_channel, variable.expression, variable.value));
    if (!container)
        return Done{};
    WG_TRY(preview, contentsOf(*container, std::min(container->length, previewElements)));
    variable.shape = VariableShape::Array;
    variable.children = container->length;
    variable.value = std::move(preview);
    if (!variable.value.wasRead())
        return Done{};
    auto& text = variable.value.text;
    if (container->length > previewElements)
        text.insert(text.size() - (text.ends_with('}') ? 1 : 0), ", …");
    text.insert(0, concat("size ", container->length, " "));
    return Done{};
}

Result<Value> GdbVariables::contentsOf(const Container& container, std::uint64_t count) {
    if (!container.isSound)
        return Value{.text = "It is not constructed, or has been overwritten."};
    if (count == 0)
        return Value{ValueState::Read, "{}"};
    if (container.holdsBits && count > largestPage)
        return Value{.text = concat("It has ", count, " bits, and only ", largestPage, " are read at once.")};
    if (!container.holdsBits) {
        WG_TRY(whole, read(concat(container.element(0), "@", count)));
        // Vectors of vectors are opened in turn.
        if (!contains(whole.text, "_M_impl") || count > largestPage)
            return whole;
    }
    std::vector<std::string> texts;
    WG_TRY(all, elements(container, 0, count));
    for (const auto& each : all)
        texts.push_back(each.value.markedText());
    return Value{ValueState::Read, concat("{", join(texts, ", "), "}")};
}

Result<std::vector<Variable>> GdbVariables::elements(const Container& container, std::uint64_t start,
                                                     std::uint64_t count) {
    count = std::min(count, container.length - std::min(start, container.length));
    if (!container.holdsBits && count > 0)
        return elements(container.data, start, count);
    std::vector<Variable> bits;
    for (auto index = start; index < start + count; ++index)
        bits.push_back({.name = concat("[", index, "]"), .expression = container.element(index), .type = "bool"});
    WG_CHECK(readMissingValues(bits));
    return bits;
}

/// A subscript of one would be a call of its operator.
Result<std::string> GdbVariables::withContainersOpened(std::string expression) {
    const auto subscripts = m_threads.selection().gpu ? 0 : subscriptedIn(expression).size();
    for (std::size_t index = 0; index < subscripts; ++index) {
        const auto operand = subscriptedIn(expression).at(index);
        WG_TRY(container, containerOf(std::string(operand)));
        if (container && container->isSound && !container->holdsBits)
            expression.replace(static_cast<std::size_t>(operand.data() - expression.data()), operand.size(),
                               container->data);
    }
    return expression;
}

} // namespace warpglass::cudagdb
