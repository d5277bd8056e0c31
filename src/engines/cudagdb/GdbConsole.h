#pragma once

#include "engines/cudagdb/ConsoleSettings.h"
#include "engines/cudagdb/GdbReader.h"

namespace warpglass::cudagdb {

/// Runs the commands that the user types, and keeps them from printing values that the panels would withhold.
class GdbConsole {
public:
    struct Answer {
        bool succeeded = false;
        bool resumed = false;
        std::string text;
    };

    GdbConsole(MiChannel& channel, GdbReader& reader, MemoryGuard& guard)
        : m_channel(channel), m_reader(reader), m_guard(guard), m_settings(channel) {}

    Result<Answer> run(const std::string& command);

private:
    /// Returns the command to send in place of the user's. It fails if the command would print a wrong value.
    Result<std::string> prepare(const std::string& command);
    /// Answers `info locals` and `info args` in a kernel, where cuda-gdb would list stale values, and no other command.
    Result<std::optional<std::string>> listVariables(std::string_view command);
    Status followOutputRadix();

    MiChannel& m_channel;
    GdbReader& m_reader;
    MemoryGuard& m_guard;
    ConsoleSettings m_settings;
};

} // namespace warpglass::cudagdb
