#pragma once

#include "support/Driver.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace warpglass::test {

using nlohmann::json;
using Words = std::vector<std::string>;

/// Runs warpglass-cli with --json, and expects this status and the five keys with the command's own.
json reportOf(Words arguments, int status = 0, const std::string& input = "", Words ownKeys = {});
json traceOf(const Words& command, const Words& options = {});
/// A command that writes what our CUPTI library wrote for a sample on an H100.
Words recordedTrace(const std::string& sample);
Words codesIn(const json& report);

std::string executable(const QString& path, const QByteArray& bytes);

/// Expects the doctor to name, for each line of a source, the line that cuda-gdb has bound it to by the first stop.
void expectForecastsHold(const std::string& program, const std::string& file, int lines, const std::string& stopAt);

} // namespace warpglass::test
