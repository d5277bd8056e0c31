// The part of `Variables` that keeps the console from printing wrong values.
#include "core/Expression.h"
#include "debugger/DeviceData.h"
#include "debugger/Evaluation.h"
#include "debugger/MemoryGuard.h"
#include "debugger/Variables.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

bool isAmong(std::string_view word, std::string_view words) {
    return contains(words, concat(" ", word, " "));
}

} // namespace

Result<std::string> Variables::prepareForConsole(const std::string& command) {
    const auto line = trim(command);
    auto rest =
        line.substr(static_cast<std::size_t>(std::ranges::find_if_not(line, isIdentifierCharacter) - line.begin()));
    const auto word = line.substr(0, line.size() - rest.size());
    const bool takesExpression = isAmong(word, " p pr pri prin print ins inspect output printf call x ");
    // Any other command may resume the program, and the guard must be down for that.
    if (!takesExpression && !isAmong(word, " dump append find display bt backtrace where i info ")) {
        WG_CHECK(m_guard.lower());
        return command;
    }
    // A format such as "/4xw" is no part of the expression.
    if (rest = trim(rest); rest.starts_with('/'))
        rest.remove_prefix(std::min(rest.find(' '), rest.size()));
    const std::string expression(takesExpression && !contains(rest, "-- ") ? rest : "");
    WG_CHECK(prepare({expression}));
    if (const auto refusal = m_device.refusalOf(expression))
        return badInput(refusal->state == ValueState::OptimizedOut ? refusal->markedText() : refusal->text);
    return concat(line.substr(0, line.size() - expression.size()), m_device.rewritten(expression));
}

} // namespace warpglass::debugger
