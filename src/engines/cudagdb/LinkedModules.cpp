#include "engines/cudagdb/LinkedModules.h"

#include "binary/FileKinds.h"
#include "binary/FrameRepair.h"
#include "engines/cudagdb/GdbBreakpoints.h"
#include "engines/cudagdb/GdbMemory.h"

#include <algorithm>

namespace warpglass::cudagdb {

Status LinkedModules::watch(const platform::Path& program) {
    // The first is inlined where the host code is optimised. The second then serves the program, though no library.
    std::vector<std::string> functions{"__cudaRegisterLinkedBinary"};
    if (const auto file = platform::MappedFile::open(program, "program")) {
        if (const auto facts = binary::checkProgram((*file)->bytes()); facts && facts->linksDeviceCode)
            functions.emplace_back("main");
    }
    WG_TRY(hooks, m_breakpoints.insertUnlisted(functions));
    m_hooks.merge(hooks);
    return Done{};
}

Status LinkedModules::repairAt(const Halt& halt, Inferior& inferior) {
    if (!m_hooks.contains(halt.breakpoint))
        return Done{};
    WG_TRY(mappings, inferior.mappings());
    const auto code = std::find_if(mappings.begin(), mappings.end(),
                                   [pc = halt.selection.frame.address](const auto& each) { return each.holds(pc); });
    if (code == mappings.end() || !m_seen.emplace(code->start, code->path).second)
        return Done{};
    const auto file = platform::MappedFile::open(code->path, "program");
    for (const auto& patch : file ? binary::programRepairs((*file)->bytes()) : std::vector<binary::Patch>()) {
        const auto holder = std::find_if(mappings.begin(), mappings.end(), [&](const platform::Mapping& each) {
            return each.path == code->path && each.offset <= patch.offset &&
                   patch.offset + patch.bytes.size() <= each.offset + (each.end - each.start);
        });
        if (holder == mappings.end())
            continue;
        const auto written = m_memory.writeHost(holder->start + patch.offset - holder->offset, patch.bytes);
        if (!written && written.error().kind != ErrorKind::BadInput)
            return written;
    }
    return Done{};
}

} // namespace warpglass::cudagdb
