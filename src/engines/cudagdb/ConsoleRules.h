#pragma once

#include "base/Result.h"
#include "model/Stop.h"

/// The commands of cuda-gdb's console that are not simply passed on.
namespace warpglass::cudagdb {

/// Refuses the console commands that would hang or crash cuda-gdb, or start a program behind the session's back.
Status checkConsoleCommand(std::string_view command);

/// These two recognise a command only when it has no arguments.
bool asksToContinue(std::string_view command);
std::optional<StepKind> stepAskedBy(std::string_view command);

} // namespace warpglass::cudagdb
