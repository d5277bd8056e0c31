#pragma once

#include "model/Remote.h"
#include "platform/Files.h"
#include "platform/ProcessTable.h"

namespace warpglass::cudagdb {

class MiChannel;

/// The program's process, which is on another machine when a cuda-gdbserver has it.
class Inferior {
public:
    Inferior(MiChannel& channel, platform::Path scratch, platform::Path program, DebugServer server)
        : m_channel(channel), m_scratch(std::move(scratch)), m_program(std::move(program)),
          m_server(std::move(server)) {}

    /// 0 for a dump, and before and after the run.
    int id() const { return m_id; }
    /// cuda-gdb does not notice that of a stopped program until it is resumed, and may never if it was in a step.
    bool wasKilled();
    void setId(int id) { m_id = id; }

    const platform::Path& program() const { return m_program; }
    void setProgram(platform::Path program) { m_program = std::move(program); }

    /// With the paths at which we can open the files.
    Result<std::vector<platform::Mapping>> mappings();

private:
    MiChannel& m_channel;
    platform::Path m_scratch;
    platform::Path m_program;
    DebugServer m_server;
    int m_id = 0;
};

} // namespace warpglass::cudagdb
