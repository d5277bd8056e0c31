#pragma once

#include <string>
#include <string_view>

/// spdlog behind a light header.
namespace warpglass::log {

/// Starts writing to `folder`/`name`.log, which rotates at 2 MiB and keeps two older files.
/// If the folder cannot be written, logging stays off and the program carries on.
void start(const std::string& folder, const std::string& name);

void info(std::string_view message);
void warning(std::string_view message);

} // namespace warpglass::log
