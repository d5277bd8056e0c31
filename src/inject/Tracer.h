#pragma once

#include "inject/Cupti.h"

/// Writes what ran on the GPU, and each failed call, to the log of a trace. With no log these do nothing.
namespace warpglass::inject {

void openTraceLog();
/// Call once CUPTI is loaded.
CUptiResult startTracing();
/// Call at the start and the end of each call of the runtime and the driver.
void traceCall(const CUpti_CallbackData& call);
void reportTraceProblem(const char* what, const char* why);

} // namespace warpglass::inject
