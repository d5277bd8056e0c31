#include "debugger/StartScript.h"

#include "core/Text.h"
#include "os/Process.h"

namespace warpglass::debugger {

std::string startScript(const Launch& launch) {
    std::string script;
    // These were changed for cuda-gdb's sake, or by it.
    for (const char* name : {"SHELL", "PATH", "LINES", "COLUMNS"}) {
        const auto value = os::environmentValue(name);
        script += value.empty() ? concat("unset ", name, "\n") : concat("export ", name, "=", shellQuote(value), "\n");
    }
    for (const auto& [name, value] : launch.env)
        script += concat("export ", shellQuote(concat(name, "=", value)), "\n");
    return concat(script, "exec ", shellQuote(launch.program), " ", joinArguments(launch.args), "\n");
}

} // namespace warpglass::debugger
