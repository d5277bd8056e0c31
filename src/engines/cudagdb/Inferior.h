#pragma once

#include "engines/cudagdb/MiChannel.h"
#include "model/Remote.h"
#include "platform/Files.h"
#include "platform/ProcessTable.h"

namespace warpglass::cudagdb {

/// The program's process, which is on another machine when a cuda-gdbserver has it.
class Inferior {
public:
    Inferior(MiChannel& channel, platform::Path scratch, platform::Path program, DebugServer server)
        : m_channel(channel), m_scratch(std::move(scratch)), m_program(std::move(program)),
          m_server(std::move(server)) {}

    /// The process id is 0 for a dump, before the program starts, and after it has ended.
    int id() const { return m_id; }
    /// Whether the process was killed from outside. cuda-gdb notices only on resuming, and maybe never during a step.
    bool wasKilled();
    bool isLocal() const { return m_server.address.empty(); }
    void setId(int id) { m_id = id; }

    const platform::Path& program() const { return m_program; }
    void setProgram(platform::Path program) { m_program = std::move(program); }

    /// Returns the process's memory mappings, with paths at which the agent can open the files.
    Result<std::vector<platform::Mapping>> mappings();

private:
    MiChannel& m_channel;
    platform::Path m_scratch;
    platform::Path m_program;
    DebugServer m_server;
    int m_id = 0;
};

} // namespace warpglass::cudagdb
