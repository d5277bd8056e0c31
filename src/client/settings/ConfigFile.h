#pragma once

#include "client/settings/Settings.h"

namespace warpglass::client {

struct FileConfiguration {
    Configuration configuration;
    Target target;                  ///< With no name for this machine as it is.
    std::vector<std::string> notes; ///< What of it cannot be honoured, a sentence each.
};

struct ConfigFile {
    std::vector<FileConfiguration> configurations; ///< Never empty.
    std::size_t active = 0;
    std::vector<std::string> skipped; ///< A sentence for each that Warpglass cannot run.
};

/// Reads a `launch.json` of Visual Studio Code, or Warpglass's own settings. It runs nothing.
/// `openFile` stands for `${file}`.
Result<ConfigFile> readConfigFile(const QString& path, const QString& openFile = {});

/// Takes "FILE" or "FILE:NAME".
Result<FileConfiguration> chooseConfiguration(const QString& spec);

/// All that it would run besides its program, a line each.
std::vector<std::string> commandsOf(const Configuration& configuration, const Target& target);
FileConfiguration withoutCommands(FileConfiguration chosen);

/// Adds those that are not there yet, and makes the file's active one the active one.
void addTo(Settings& settings, const ConfigFile& file);

} // namespace warpglass::client
