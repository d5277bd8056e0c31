#include "engines/cudagdb/ConsoleRules.h"

#include "base/Text.h"

#include <algorithm>
#include <array>
#include <map>

namespace warpglass::cudagdb {
namespace {

struct RefusedCommand {
    std::string_view name;
    std::size_t shortest; ///< The length of its shortest abbreviation.
    bool onlyWhenBare;
    std::string_view why;
};

constexpr std::string_view needsMoreLines = "reads further lines, which this console cannot give. Put it in a file, "
                                            "and run that with \"source FILE\".";
constexpr std::string_view startsAnother = "would start another run. Use Restart.";
constexpr std::string_view leavesSession = "would change what is being debugged. Start a new session for that.";

constexpr std::array refusedCommands{
    RefusedCommand{"commands", 4, false, needsMoreLines},
    RefusedCommand{"define", 3, false, needsMoreLines},
    RefusedCommand{"document", 3, false, needsMoreLines},
    RefusedCommand{"actions", 2, false, needsMoreLines},
    RefusedCommand{"if", 2, false, needsMoreLines},
    RefusedCommand{"while", 5, false, needsMoreLines},
    RefusedCommand{"python", 2, true, needsMoreLines},
    RefusedCommand{"python-interactive", 7, true, needsMoreLines},
    RefusedCommand{"pi", 2, true, needsMoreLines},
    RefusedCommand{"shell", 3, true, needsMoreLines},
    RefusedCommand{"!", 1, true, needsMoreLines},
    RefusedCommand{"display", 4, false, "would show values at later stops that Warpglass has not checked. Use Watch."},
    RefusedCommand{"run", 1, false, startsAnother},
    RefusedCommand{"starti", 5, false, startsAnother},
    RefusedCommand{"attach", 2, false, "crashes cuda-gdb in this mode, and ends the process that it attaches to."},
    RefusedCommand{"target", 3, false, leavesSession},
    RefusedCommand{"core-file", 3, false, leavesSession},
    RefusedCommand{"file", 3, false, leavesSession},
    RefusedCommand{"quit", 1, false, "would end cuda-gdb. Use Stop."},
    RefusedCommand{"exit", 3, false, "would end cuda-gdb. Use Stop."},
};

} // namespace

Status checkConsoleCommand(std::string_view command) {
    command = trim(command);
    if (contains(command, "\n"))
        return badInput("The console takes one line at a time.");
    const auto isInName = [](char each) { return isIdentifierCharacter(each) || each == '-'; };
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(command, isInName) - command.begin());
    const auto word = command.substr(0, std::max<std::size_t>(length, 1));
    for (const auto& refused : refusedCommands) {
        const bool named = word.size() >= refused.shortest && refused.name.starts_with(word);
        if (named && (!refused.onlyWhenBare || word == command))
            return badInput(concat("\"", word, "\" ", refused.why));
    }
    return Done{};
}

bool asksToContinue(std::string_view command) {
    command = trim(command);
    return command == "c" || command == "cont" || command == "continue";
}

std::optional<StepKind> stepAskedBy(std::string_view command) {
    using enum StepKind;
    const std::map<std::string_view, StepKind> kinds{{"n", Over},    {"next", Over}, {"s", Into},
                                                     {"step", Into}, {"fin", Out},   {"finish", Out}};
    const auto found = kinds.find(trim(command));
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

} // namespace warpglass::cudagdb
