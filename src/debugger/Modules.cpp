#include "debugger/Modules.h"

#include "binary/BuiltSources.h"
#include "binary/FrameRepair.h"
#include "binary/Symbols.h"
#include "core/Text.h"
#include "debugger/Decoders.h"
#include "debugger/MiChannel.h"

#include <algorithm>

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

Result<Modules::Facts> Modules::factsOf(const Frame& frame) {
    WG_TRY(module, fileAt(frame.address, frame.function));
    if (m_facts.contains(module))
        return m_facts[module];
    const auto file = os::MappedFile::open(module, "module");
    const auto cubin = binary::readElf(file ? (*file)->bytes() : "");
    if (!cubin)
        return m_facts[module];
    const auto symbols = binary::readSymbols(*cubin);
    const auto has = [&](std::string_view start) {
        return std::ranges::any_of(symbols, [&](const auto& each) { return each.name.starts_with(start); });
    };
    auto facts = m_facts[module] = {!binary::cubinRepairs((*file)->bytes()).empty(), has("vprintf")};
    if (!has("__warpglass_"))
        facts.sources = binary::builtSources(*cubin);
    return facts;
}

} // namespace warpglass::debugger
