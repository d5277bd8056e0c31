#include "debugger/Inferior.h"

#include "core/SourcePath.h"
#include "core/Text.h"
#include "debugger/MiChannel.h"

namespace warpglass::debugger {

bool Inferior::wasKilled() {
    // It also dies with cuda-gdb, which then gives no answer. By its answer, cuda-gdb has waited for one that it
    // killed.
    return m_id != 0 && m_server.address.empty() && os::liesKilled(m_id) && m_channel.runAll({"-list-features"}) &&
           os::liesKilled(m_id);
}

Result<std::vector<os::Mapping>> Inferior::mappings() {
    const auto maps = concat("/proc/", m_id, "/maps");
    if (m_server.address.empty()) {
        // In a replay there is no such process, and the replayer leaves the recorded text in that file.
        const auto replayed = os::environmentValue("WARPGLASS_REPLAY_MAPS");
        const auto text = os::readFile(replayed.empty() ? maps : replayed);
        m_channel.recordBytes(Traffic::Mappings, text);
        return os::parseMappings(text);
    }
    const auto copy = m_scratch / "maps";
    WG_CHECK(m_channel.runAll({consoleCommand(concat("remote get ", maps, " ", copy.native()))}));
    auto mappings = os::parseMappings(os::readFile(copy));
    for (auto& mapping : mappings) {
        if (baseName(mapping.path) == baseName(m_program.native()))
            mapping.path = m_program;
        else
            mapping.path = m_server.sysroot.empty() ? "" : m_server.sysroot + mapping.path;
    }
    return mappings;
}

} // namespace warpglass::debugger
