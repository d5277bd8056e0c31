#include "debugger/Variables.h"

#include "core/Expression.h"
#include "core/Text.h"
#include "debugger/Decoders.h"
#include "debugger/Evaluation.h"
#include "debugger/MemoryGuard.h"
#include "debugger/Threads.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

constexpr std::uint64_t previewElements = 8;
const std::string scratchObject = "wg";

std::string createCommand(const std::string& expression) {
    return concat("-var-create ", scratchObject, " * ", mi::quote(expression));
}

std::string deleteCommand() {
    return "-var-delete " + scratchObject;
}

bool needsValue(const Variable& variable) {
    return !variable.expression.empty() && variable.value.text.empty();
}

bool isUnreadableMemory(const Value& value) {
    return !value.wasRead() && value.text.starts_with("Cannot access memory");
}

void setType(Variable& variable, std::string_view text) {
    auto [type, space] = decodeType(text);
    variable.type = std::move(type);
    variable.space = std::move(space);
}

/// Takes what a variable object tells. Aggregates and failed reads are left without a value.
void takeShape(Variable& variable, const mi::Value& object) {
    setType(variable, object["type"].text);
    variable.children = parseNumber<std::uint64_t>(object["numchild"].text).value_or(0);
    std::string_view value = object["value"].text;
    if (value.starts_with("@0x") && contains(value, ": "))
        value.remove_prefix(value.find(": ") + 2);
    if (value == "{...}") {
        variable.shape = VariableShape::Struct;
    } else if (value == concat("[", variable.children, "]")) {
        variable.shape = VariableShape::Array;
    } else {
        variable.shape = variable.children > 0 ? VariableShape::Pointer : VariableShape::Scalar;
        if (!value.empty())
            variable.value = decodeValue(value);
        if (value == "0x0" || !variable.value.wasRead())
            variable.children = 0;
    }
}

bool isText(const Variable& array) {
    return array.type.starts_with("char [") || array.type.starts_with("const char [");
}

bool isPreviewed(const Variable& variable) {
    return variable.shape == VariableShape::Array && variable.children > previewElements && !isText(variable);
}

/// cuda-gdb prints any array of bytes as a string. Text loses its trailing zeros, and the others become numbers.
std::string bytesAsShown(const Variable& array, std::string quoted) {
    if (isText(array)) {
        while (quoted.ends_with("\\000\"") && !quoted.ends_with("\\\\000\""))
            quoted.erase(quoted.size() - 5, 4);
        return quoted;
    }
    const bool isUnsigned = contains(array.type, "unsigned") || contains(array.type, "uint8");
    if (!isUnsigned && !contains(array.type, "signed char") && !contains(array.type, "int8"))
        return quoted;
    // It leaves out one zero at the end.
    auto bytes = mi::parseLine("~" + quoted).text;
    bytes.resize(std::min(array.children, previewElements));
    std::vector<std::string> numbers;
    for (const char byte : bytes)
        numbers.push_back(isUnsigned ? concat(static_cast<std::uint8_t>(byte))
                                     : concat(static_cast<std::int8_t>(byte)));
    return concat("{", join(numbers, ", "), "}");
}

/// An array view is never made as a whole, because cuda-gdb would read all of it for each element.
std::string subscriptable(const std::string& array) {
    const auto view = parseArrayView(array);
    return view ? view->pointer : asOperand(array);
}

/// The expression whose value stands beside the variable's name.
std::string summaryOf(const Variable& variable) {
    if (isPreviewed(variable))
        return concat(subscriptable(variable.expression), "[0]@", previewElements);
    return variable.type.ends_with('&') ? throughReference(variable.expression) : expandArrayView(variable.expression);
}

} // namespace

Result<std::vector<Variable>> Variables::locals() {
    WG_CHECK(m_guard.raise());
    WG_TRY(replies, m_channel.runAll({"-stack-list-variables --simple-values"}));
    std::vector<Variable> variables;
    std::vector<Variable> arguments;
    for (const auto& item : replies[0].results["variables"].items) {
        Variable variable{.name = item["name"].text, .expression = item["name"].text, .isArgument = item.has("arg")};
        setType(variable, item["type"].text);
        const auto& value = item["value"].text;
        const auto sameName = [&](const Variable& other) { return other.name == variable.name; };
        if (std::any_of(variables.begin(), variables.end(), sameName)) {
            variable.name += " (outer)";
            variable.expression.clear();
            variable.value =
                value.empty() ? Value{ValueState::Unreadable, "An inner variable hides it."} : decodeValue(value);
        } else if (!value.empty() && !value.starts_with("0x") && !value.starts_with('@') &&
                   !value.starts_with("<error")) {
            variable.value = decodeValue(value);
        }
        (variable.isArgument ? arguments : variables).push_back(std::move(variable));
    }
    variables.insert(variables.end(), arguments.begin(), arguments.end());

    std::vector<Variable*> unknown;
    for (auto& variable : variables) {
        if (needsValue(variable))
            unknown.push_back(&variable);
    }
    WG_CHECK(readShapes(unknown));
    WG_CHECK(readMissingValues(variables));
    return variables;
}

Result<std::vector<std::string>> Variables::ownLocals() {
    WG_TRY(replies, m_channel.runAll({"-stack-list-locals --simple-values"}));
    std::vector<std::string> names;
    for (const auto& item : replies[0].results["locals"].items) {
        if (const auto space = decodeType(item["type"].text).space; space != "shared" && space != "global")
            names.push_back(item["name"].text);
    }
    return names;
}

Result<std::vector<Variable>> Variables::describe(const std::vector<std::string>& expressions) {
    WG_CHECK(m_guard.raise());
    std::vector<Variable> variables(expressions.size());
    std::vector<Variable*> valid;
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        variables[index].name = expressions[index];
        if (const auto checked = checkReadOnly(expressions[index]); !checked) {
            variables[index].value.text = checked.error().message;
            continue;
        }
        variables[index].expression = expressions[index];
        valid.push_back(&variables[index]);
    }
    WG_CHECK(readShapes(valid));
    WG_CHECK(readMissingValues(variables));
    return variables;
}

Result<std::vector<Variable>> Variables::children(const PageRequest& page) {
    WG_CHECK(checkReadOnly(page.expression));
    WG_CHECK(m_guard.raise());
    if (page.count == 0) {
        WG_TRY(created, m_channel.runAll({createCommand(page.expression)}));
        if (!created[0].succeeded)
            return std::vector<Variable>();
        const bool pointer = created[0].results["value"].text.starts_with("0x");
        return members(page.expression, asOperand(page.expression) + (pointer ? "->" : "."));
    }

    // A slice, because listing any children of an array makes cuda-gdb create all of them.
    const auto array = subscriptable(page.expression);
    WG_TRY(replies,
           m_channel.runAll({createCommand(concat(array, "[", page.start, "]@", std::min(page.count, largestPage))),
                             "-var-list-children --all-values " + scratchObject, deleteCommand()}));
    std::vector<Variable> elements;
    for (const auto& child : replies[1].results["children"].items) {
        const auto index = concat("[", page.start + elements.size(), "]");
        takeShape(elements.emplace_back(Variable{.name = index, .expression = array + index}), child);
    }
    WG_CHECK(readMissingValues(elements));
    return elements;
}

Result<std::vector<Variable>> Variables::members(const std::string& expression, const std::string& object) {
    std::vector<Variable> found;
    std::vector<std::string> bases;
    WG_CHECK(collectMembers(scratchObject, object, "", found, bases));
    WG_CHECK(m_channel.runAll({deleteCommand()}));
    for (std::size_t index = 0; index < found.size(); ++index) {
        auto& member = found[index];
        const auto sameName = [&](const Variable& other) { return other.name == member.name; };
        if (member.name.starts_with('*')) {
            member.name = member.expression = "*" + asOperand(expression);
        } else if (!bases[index].empty() &&
                   std::any_of(found.begin() + static_cast<std::ptrdiff_t>(index) + 1, found.end(), sameName)) {
            member.name = concat(bases[index], "::", member.name);
            member.expression = object + member.name;
        }
    }
    WG_CHECK(readMissingValues(found));
    return found;
}

/// Flattens cuda-gdb's `public` and `private` nodes, base classes and anonymous unions into one list of members.
Status Variables::collectMembers(const std::string& object, const std::string& prefix, const std::string& base,
                                 std::vector<Variable>& found, std::vector<std::string>& bases) {
    WG_TRY(replies, m_channel.runAll({"-var-list-children --all-values " + mi::quote(object)}));
    for (const auto& child : replies[0].results["children"].items) {
        const auto& name = child["exp"].text;
        const bool isBase = child.has("type") && name == decodeType(child["type"].text).type &&
                            !object.ends_with(".public") && !object.ends_with(".private") &&
                            !object.ends_with(".protected");
        if (!child.has("type") || isBase || name.starts_with("<anonymous")) {
            WG_CHECK(collectMembers(child["name"].text, prefix, isBase ? name : base, found, bases));
            continue;
        }
        takeShape(found.emplace_back(Variable{.name = name, .expression = prefix + name}), child);
        bases.push_back(base);
    }
    return Done{};
}

Result<std::optional<std::vector<Variable>>> Variables::kernelArguments(WarpSlot slot, unsigned lane) {
    // The table of kernels has arguments only for the grids that have had the focus, and none of their structs.
    WG_CHECK(m_guard.raise());
    auto commands = m_threads.restoreCommands();
    commands.insert(commands.begin(), {Threads::switchCommand(slot, lane), "-stack-list-arguments --all-values",
                                       consoleCommand("info line *$pc")});
    WG_TRY(replies, m_channel.runAll(commands));
    // "Line 9 of "a.cu" starts at address 0x7ffddb7cf700 <_Z4fillPi> and ends at 0x7ffddb7cfa10 <_Z4fillPi+784>."
    const auto& frames = replies[1].results["stack-args"].items;
    const auto lineStart = between(replies[2].console, "starts at address", "and ends").value_or("+");
    if (!replies[0].succeeded || frames.empty() || (frames.size() == 1 && !contains(lineStart, "+")))
        return std::optional<std::vector<Variable>>();
    std::vector<Variable> arguments;
    for (const auto& argument : frames.back()["args"].items)
        arguments.push_back({.name = argument["name"].text, .value = decodeValue(argument["value"].text)});
    return std::optional(std::move(arguments));
}

Result<Value> Variables::evaluate(const std::string& expression) {
    WG_CHECK(m_guard.raise());
    WG_TRY(replies, m_channel.runAll({evaluateCommand(expression)}));
    return orFromDevice(expression, valueOf(replies[0]));
}

Status Variables::assign(const std::string& expression, const std::string& value) {
    WG_CHECK(checkReadOnly(expression));
    WG_CHECK(checkReadOnly(value));
    WG_CHECK(m_guard.raise());
    WG_TRY(before, m_channel.runAll({evaluateCommand(expression)}));
    auto target = expression;
    if (const auto old = valueOf(before[0]); !old.wasRead()) {
        WG_TRY(onDevice, asDeviceMemory(expression));
        if (!isUnreadableMemory(old) || !onDevice)
            return badInput(concat(expression, " cannot be changed: ", old.text));
        target = *onDevice;
    }
    WG_TRY(after, m_channel.runAll({evaluateCommand(concat("(", target, ") = (", value, ")"))}));
    if (!after[0].succeeded)
        return badInput(concat(expression, " was not changed: ", valueOf(after[0]).text));
    return Done{};
}

Status Variables::readShapes(const std::vector<Variable*>& variables) {
    Commands commands;
    for (const Variable* variable : variables) {
        const auto view = parseArrayView(variable->expression);
        commands.push_back(createCommand(view ? view->pointer + "[0]@1" : variable->expression));
        commands.push_back(deleteCommand());
    }
    WG_TRY(replies, m_channel.runAll(commands));
    for (std::size_t index = 0; index < variables.size(); ++index) {
        if (!replies[2 * index].succeeded)
            continue;
        auto& variable = *variables[index];
        takeShape(variable, replies[2 * index].results);
        if (const auto view = parseArrayView(variable.expression); view && contains(variable.type, "[1]")) {
            variable.children = view->length;
            variable.type.replace(variable.type.find("[1]"), 3, concat("[", view->length, "]"));
        }
    }
    return Done{};
}

/// A variable object has no value for an aggregate and no reason for a failure. Evaluating gives both.
Status Variables::readMissingValues(std::vector<Variable>& variables) {
    Commands commands;
    for (const auto& variable : variables) {
        if (needsValue(variable))
            commands.push_back(evaluateCommand(summaryOf(variable)));
    }
    WG_TRY(replies, m_channel.runAll(commands));
    auto reply = replies.begin();
    for (auto& variable : variables) {
        if (!needsValue(variable))
            continue;
        WG_TRY(value, orFromDevice(summaryOf(variable), valueOf(*reply++)));
        if (variable.shape == VariableShape::Array && value.wasRead() && value.text.starts_with('"'))
            value.text = bytesAsShown(variable, value.text);
        if (value.wasRead() && isPreviewed(variable))
            value.text.insert(value.text.size() - (value.text.ends_with('}') ? 1 : 0), ", …");
        else if (!value.wasRead() && contains(value.text, "max-value-size"))
            value = {ValueState::Read, "{…}"};
        variable.value = std::move(value);
    }
    return Done{};
}

/// In host code, tries memory that the host cannot read as the GPU's.
Result<Value> Variables::orFromDevice(const std::string& expression, Value onHost) {
    if (m_threads.selection().gpu)
        return withCastHint(expression, std::move(onHost));
    if (!isUnreadableMemory(onHost))
        return onHost;
    WG_TRY(onDevice, asDeviceMemory(expression));
    if (!onDevice)
        return onHost;
    WG_TRY(replies, m_channel.runAll({evaluateCommand(*onDevice)}));
    return replies[0].succeeded ? valueOf(replies[0]) : onHost;
}

/// The same object, named by its address in the GPU's global memory. Gives nothing for one that has no address.
Result<std::optional<std::string>> Variables::asDeviceMemory(const std::string& expression) {
    // Even the address of `first@8` cannot be taken without reading it.
    const auto repeat = expression.rfind('@');
    const bool repeats = repeat != std::string::npos && parseNumber<unsigned>(expression.substr(repeat + 1));
    const auto first = expression.substr(0, repeats ? repeat : std::string::npos);
    WG_TRY(replies,
           m_channel.runAll({createCommand(expression), deleteCommand(),
                             evaluateCommand(concat("(unsigned long long)&(", first, ")")), "-cuda-info-contexts"}));
    // With no CUDA context, cuda-gdb answers any read of global memory with zeros.
    const bool hasContext = !tableRows(replies[3].results).empty();
    if (m_threads.selection().gpu || !replies[0].succeeded || !replies[2].succeeded || !hasContext)
        return std::optional<std::string>();
    const auto type = decodeType(replies[0].results["type"].text).type;
    const auto element = type.substr(0, type.find('['));
    // The address space qualifies the element itself, so for a pointer it goes last.
    auto object = concat("*(", element, " @global*)", replies[2].results["value"].text);
    const auto extents = split(type, '[');
    for (auto extent = extents.rbegin(); extent + 1 != extents.rend(); ++extent)
        object += concat("@", extent->substr(0, extent->find(']')));
    return std::optional(object);
}

} // namespace warpglass::debugger
