#include "engines/cudagdb/Places.h"

#include "engines/cudagdb/Evaluation.h"
#include "model/Expression.h"
#include "model/Numbers.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

std::optional<MemorySpace> spaceNamed(std::string_view name) {
    using enum MemorySpace;
    for (const auto space : {Global, Managed, Shared, Local, Constant, Parameter}) {
        if (name.starts_with(nameOf(space)))
            return space;
    }
    return std::nullopt;
}

bool isAddress(const Variable& scalar) {
    const auto type = parseElementType(scalar.type);
    return scalar.shape == VariableShape::Scalar && type && type->number.kind < NumberType::Kind::Float;
}

} // namespace

Result<Variable> Places::describe(const std::string& expression) {
    WG_TRY(all, m_variables.describe({expression}));
    return std::move(all.front());
}

Result<Variable> Places::findElement(const std::string& expression, MemoryPlace& place) {
    WG_TRY(variable, describe(expression));
    if (variable.type.empty() || variable.value.state == ValueState::OptimizedOut)
        return badInput(variable.type.empty() ? variable.value.text : expression + " is optimized out.");
    place.pointer = variable.expression;
    const bool isPointer = variable.shape == VariableShape::Pointer ||
                           (variable.shape == VariableShape::Scalar && contains(variable.type, "*"));
    if (isPointer)
        return describe(asOperand(place.pointer) + "[0]");
    if (isAddress(variable))
        return Variable{};
    if (variable.shape != VariableShape::Array)
        place.extents = {1};
    place.pointer = "&" + asOperand(variable.expression);
    return variable;
}

Result<std::string> Places::plainTypeOf(const Variable& element) {
    if (element.type.empty() || parseElementType(element.type))
        return element.type;
    WG_TRY(replies, m_channel.runAll({consoleCommand("ptype/m " + m_device.rewritten(element.expression))}));
    const auto line = between(replies[0].console, "type = ", "\n").value_or("");
    const auto plain = decodeType(trim(line.substr(0, line.find('{')))).type;
    return parseElementType(plain) ? plain : element.type;
}

Result<MemoryPlace> Places::find(const std::string& expression, std::optional<MemorySpace> space) {
    MemoryPlace place;
    const auto view = parseArrayView(expression);
    WG_TRY(element, findElement(view ? view->pointer : expression, place));
    const bool isSized = !place.extents.empty() || place.pointer.starts_with('&');
    while (element.shape == VariableShape::Array && element.type.ends_with(']')) {
        place.extents.push_back(element.children);
        WG_TRY(inner, describe(asOperand(element.expression) + "[0]"));
        element = std::move(inner);
        place.pointer = "&" + element.expression;
    }
    if (view && isSized && !place.extents.empty())
        place.extents.front() = view->length;
    else if (view)
        place.extents.insert(place.extents.begin(), view->length);
    // An `extern __shared__` array has no length.
    if (std::ranges::count(place.extents, 0U) > 0)
        place.extents.clear();

    WG_TRY(type, plainTypeOf(element));
    place.type = std::move(type);
    WG_TRY(address, m_reader.memory().numberOf(m_device.rewritten(place.pointer)));
    const auto told = space ? space : spaceNamed(element.space);
    WG_TRY(found, told ? *told : spaceOf(address));
    place.space = found;
    place.address = followsFocus(found) ? address % windowSize : address;
    return place;
}

Result<MemorySpace> Places::spaceOf(std::uint64_t address) {
    WG_CHECK(m_guard.raise());
    WG_TRY(mappings, m_reader.memory().mappings());
    const auto mapping = std::ranges::find_if(mappings, [&](const auto& each) { return each.holds(address); });
    const bool isMapped = mapping != mappings.end();
    if (isMapped && mapping->path.starts_with("/dev/nvidia-uvm"))
        return MemorySpace::Managed;
    if (isMapped && !mapping->isReserved)
        return MemorySpace::Host;
    if (!m_reader.threads().selection().gpu)
        return isMapped ? MemorySpace::Global : MemorySpace::Host;
    WG_TRY(replies, m_channel.runAll({evaluateCommand("*(@global char*)" + toHex(address)),
                                      evaluateCommand("*(@generic char*)" + toHex(address))}));
    if (replies[0].succeeded || !replies[1].succeeded || address < windowSize)
        return MemorySpace::Global;
    return spaceInWindow(address);
}

Status Places::checkReach(MemorySpace space) {
    WG_CHECK(m_guard.raise());
    if (space == MemorySpace::Host)
        return m_inferior.id() != 0 ? Status(Done{}) : badInput("A GPU dump holds none of the host's memory.");
    if (m_reader.threads().selection().gpu)
        return Done{};
    if (space != MemorySpace::Global && space != MemorySpace::Managed)
        return badInput(
            concat("Only a thread on the GPU has ", nameOf(space), " memory, and the focus is on the host."));
    WG_TRY(hasContext, m_device.hasContext());
    return hasContext ? Status(Done{}) : badInput("The program has no CUDA context, and so no memory on the GPU.");
}

} // namespace warpglass::cudagdb
