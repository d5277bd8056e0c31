#pragma once

#include "engine/StopReader.h"

/// Evaluates a breakpoint's condition in a stopped thread.
namespace warpglass::inspect {

/// Wraps a condition in an expression that evaluates to 1 or 0.
std::string asTest(std::string_view condition);
/// Whether an `asTest` expression was true. One that could not be evaluated counts as false.
bool passed(const Value& test);

/// Says which subexpression of a condition cannot be evaluated in the selected thread, and why. `failure` is the result
/// of evaluating the whole condition.
Result<std::string> describeFailure(engine::StopReader& reader, const std::string& condition, const Value& failure);

} // namespace warpglass::inspect
