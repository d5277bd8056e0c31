#include "engines/cudagdb/LinkedModules.h"

#include "binary/FileKinds.h"
#include "binary/FrameRepair.h"

#include <algorithm>

namespace warpglass::cudagdb {

Status LinkedModules::watch(const platform::Path& program) {
    // Optimised host code inlines the first function. `main` then serves as the hook for the program, but no library.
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
    const auto code =
        std::ranges::find_if(mappings, [&](const auto& each) { return each.holds(halt.selection.frame.address); });
    if (code == mappings.end() || !m_seen.emplace(code->start, code->path).second)
        return Done{};
    const auto file = platform::MappedFile::open(code->path, "program");
    for (const auto& patch : file ? binary::programRepairs((*file)->bytes()) : std::vector<binary::Patch>()) {
        const auto holder = std::ranges::find_if(mappings, [&](const platform::Mapping& each) {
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
