#pragma once

#include "inject/Cupti.h"

/// Writes the GPU's activity and each failed call to the trace log. Without a log, these functions do nothing.
namespace warpglass::inject {

void openTraceLog();
/// Enables CUPTI's activity records, and flushes them periodically and at exit. It uses the loaded `cuptiLibrary`.
CUptiResult startTracing();
/// Handles CUPTI's entry or exit callback for a runtime or driver call, and logs the call if it has failed.
void traceCall(const CUpti_CallbackData& call);
void reportTraceProblem(const char* what, const char* why);

} // namespace warpglass::inject
