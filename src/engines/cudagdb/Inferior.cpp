#include "engines/cudagdb/Inferior.h"

#include "base/SourcePath.h"
#include "base/Text.h"

namespace warpglass::cudagdb {

bool Inferior::wasKilled() {
    // The process also dies when cuda-gdb does, and the command then gets no answer. If cuda-gdb killed the process
    // itself, it has reaped it by the time that it answers.
    return m_id != 0 && m_server.address.empty() && platform::isKilledZombie(m_id) &&
           m_channel.runAll({"-list-features"}) && platform::isKilledZombie(m_id);
}

Result<std::vector<platform::Mapping>> Inferior::mappings() {
    const auto maps = concat("/proc/", m_id, "/maps");
    if (m_server.address.empty()) {
        // In a replay there is no such process, and the replayer leaves the recorded text in that file.
        const auto replayed = platform::environmentValue("WARPGLASS_REPLAY_MAPS");
        const auto text = platform::readFile(replayed.empty() ? maps : replayed);
        m_channel.recordBytes(Traffic::Mappings, text);
        return platform::parseMappings(text);
    }
    const auto copy = m_scratch / "maps";
    WG_CHECK(m_channel.runAll({consoleCommand(concat("remote get ", maps, " ", copy.native()))}));
    auto mappings = platform::parseMappings(platform::readFile(copy));
    for (auto& mapping : mappings) {
        if (baseName(mapping.path) == baseName(m_program.native()))
            mapping.path = m_program;
        else
            mapping.path = m_server.sysroot.empty() ? "" : m_server.sysroot + mapping.path;
    }
    return mappings;
}

} // namespace warpglass::cudagdb
