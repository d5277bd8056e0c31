// The part of `Variables` that keeps the console from printing wrong values.
#include "core/Expression.h"
#include "debugger/DeviceData.h"
#include "debugger/Evaluation.h"
#include "debugger/MemoryGuard.h"
#include "debugger/Threads.h"
#include "debugger/Variables.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

bool isAmong(std::string_view word, std::string_view words) {
    return contains(words, concat(" ", word, " "));
}

constexpr std::string_view printingCommands = " p pr pri prin print ins inspect output printf call x eval ";

/// Removes the first word from the text, and gives it.
std::string_view takeWord(std::string_view& text) {
    text = trim(text);
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, isIdentifierCharacter) - text.begin());
    const auto word = text.substr(0, std::max<std::size_t>(length, 1));
    text = trim(text.substr(word.size()));
    return word;
}

/// The end of a command that cuda-gdb evaluates as an expression. Nothing for a command that takes none.
std::optional<std::string_view> expressionIn(std::string_view command) {
    auto word = takeWord(command);
    if (word == "set" && (command.starts_with('$') || command.starts_with("var ") || command.starts_with("variable ")))
        return command.starts_with('$') ? command : command.substr(command.find(' '));
    // These run another command, which follows their own arguments.
    if (isAmong(word, " t thread f frame taas faas tfaas with w pipe | ")) {
        while (!command.empty() && !isAmong(word, printingCommands))
            word = takeWord(command);
    }
    if (!isAmong(word, printingCommands))
        return std::nullopt;
    // Neither options nor a format such as "/4xw" are part of the expression.
    if (const auto options = command.find("-- "); command.starts_with('-') && options != std::string_view::npos)
        command = trim(command.substr(options + 2));
    if (command.starts_with('/'))
        command.remove_prefix(std::min(command.find(' '), command.size()));
    return command;
}

} // namespace

Result<std::string> Variables::prepareForConsole(const std::string& command) {
    const auto line = trim(command);
    const auto expression = expressionIn(line);
    // Any other command may resume the program, and the guard must be down for that.
    if (auto rest = line; !expression && !isAmong(takeWord(rest), " dump append find bt backtrace where i info ")) {
        WG_CHECK(m_guard.lower());
        return command;
    }
    WG_CHECK(prepare({std::string(expression.value_or(""))}));
    if (!expression)
        return command;
    if (const auto refusal = m_device.refusalOf(*expression))
        return badInput(refusal->state == ValueState::OptimizedOut ? refusal->markedText() : refusal->text);
    return concat(line.substr(0, line.size() - expression->size()), m_device.rewritten(*expression));
}

Result<std::optional<std::string>> Variables::listForConsole(std::string_view command) {
    const auto word = takeWord(command);
    const bool listsArguments = command.starts_with("ar") && std::string_view("args").starts_with(command);
    const bool listsLocals = command.starts_with("lo") && std::string_view("locals").starts_with(command);
    if (!m_threads.selection().gpu || !isAmong(word, " i inf info ") || !(listsArguments || listsLocals))
        return std::optional<std::string>();
    WG_TRY(all, locals());
    std::string text;
    for (const auto& each : all) {
        if (each.isArgument == listsArguments)
            text += concat(each.name, " = ", each.value.markedText(), "\n");
    }
    return std::optional(!text.empty() ? text : listsArguments ? "No arguments.\n" : "No locals.\n");
}

} // namespace warpglass::debugger
