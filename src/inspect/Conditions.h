#pragma once

#include "engine/StopReader.h"

/// Testing a breakpoint's condition through cuda-gdb.
namespace warpglass::inspect {

std::string asTest(std::string_view condition);
/// Takes the value of `asTest`. One that could not be read has not passed.
bool passed(const Value& test);

/// Says which part of a condition fails in the selected thread, and how. `failure` is the value of the whole.
Result<std::string> describeFailure(engine::StopReader& reader, const std::string& condition, const Value& failure);

} // namespace warpglass::inspect
