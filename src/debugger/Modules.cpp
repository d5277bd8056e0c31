#include "debugger/Modules.h"

#include "binary/FrameRepair.h"
#include "core/Text.h"
#include "debugger/Decoders.h"
#include "debugger/MiChannel.h"

namespace warpglass::debugger {

Result<os::Path> Modules::fileAt(std::uint64_t address, const std::string& function) {
    if (const auto known = m_files.find({address, function}); known != m_files.end())
        return known->second;
    // "child(int*) + 160 in section .text._Z5childPi of /tmp/cuda-dbg/788/session1/elf.CONTEXT.MODULE.o.GTgRy0"
    WG_TRY(replies, m_channel.runAll({consoleCommand("info symbol " + toHex(address))}));
    const auto place = concat(between(replies[0].console, " in section .text.", "\n").value_or(""), "\n");
    return m_files[{address, function}] = between(place, " of ", "\n").value_or("");
}

Result<binary::Spot> Modules::spotAt(std::uint64_t address) {
    WG_TRY(replies, m_channel.runAll({consoleCommand("info symbol " + toHex(address))}));
    const std::string_view text = replies[0].console;
    const auto symbol = text.substr(0, text.find(" in section "));
    return binary::Spot{std::string(between(text, " in section .text.", " ").value_or("")),
                        parseNumber<std::uint64_t>(symbol.substr(symbol.rfind(' ') + 1)).value_or(0)};
}

Result<std::string> Modules::busIdOf(const os::Path& module) {
    const auto context = parseHex(between(module.filename().native(), "elf.", ".").value_or(""));
    WG_TRY(replies, m_channel.runAll({"-cuda-info-contexts", "-cuda-info-devices"}));
    for (const auto& row : tableRows(replies[0].results)) {
        for (const auto& device : tableRows(replies[1].results)) {
            if (context && parseHex(row["context"].text) == context && device["device"].text == row["device"].text)
                return device["pci_bus"].text;
        }
    }
    return std::string();
}

Result<bool> Modules::hasSpoiltFrames(const Frame& frame) {
    WG_TRY(module, fileAt(frame.address, frame.function));
    if (!m_spoilt.contains(module)) {
        const auto cubin = os::MappedFile::open(module, "module");
        m_spoilt[module] = cubin && !binary::cubinRepairs((*cubin)->bytes()).empty();
    }
    return m_spoilt[module];
}

} // namespace warpglass::debugger
