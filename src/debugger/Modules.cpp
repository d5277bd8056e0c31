#include "debugger/Modules.h"

#include "binary/BuiltSources.h"
#include "binary/FrameRepair.h"
#include "binary/LineTable.h"
#include "binary/Program.h"
#include "binary/Registers.h"
#include "binary/Symbols.h"
#include "core/SourcePath.h"
#include "core/Text.h"
#include "debugger/Decoders.h"
#include "debugger/MiChannel.h"

#include <algorithm>

namespace warpglass::debugger {
namespace {

std::optional<std::uint64_t> contextOf(const os::Path& module) {
    return parseHex(between(module.filename().native(), "elf.", ".").value_or(""));
}

Modules::Loaded readModule(const os::Path& path) {
    Modules::Loaded module{contextOf(path).value_or(0)};
    const auto file = os::MappedFile::open(path, "module");
    const auto cubin = binary::readElf(file ? (*file)->bytes() : "");
    if (!cubin)
        return module;
    auto& summary = module.summary;
    summary = {.debugLevel = binary::debugLevelOf(*cubin), .size = (*file)->bytes().size()};
    for (const auto& symbol : binary::readSymbols(*cubin)) {
        summary.hasProbes |= symbol.name.starts_with("__warpglass_");
        if (symbol.isKernel)
            summary.kernels.push_back(binary::readableName(symbol.name));
        if (symbol.isFunction && (summary.name.empty() || (symbol.isKernel && summary.kernels.size() == 1)))
            summary.name = binary::readableName(symbol.name);
    }
    auto sources = binary::readLineTable(*cubin).files;
    std::erase_if(sources, [](const auto& each) { return isSystemSource(each) || isGeneratedSource(each); });
    const auto main = std::ranges::find_if(sources, [](const std::string& each) { return each.ends_with(".cu"); });
    if (!sources.empty())
        summary.name = baseName(main != sources.end() ? *main : sources.front());
    module.variables = binary::variablesIn(*cubin);
    return module;
}

} // namespace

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

Result<std::vector<SourcePlace>> Modules::inlineChainAt(const Frame& frame) {
    WG_TRY(module, fileAt(frame.address, frame.function));
    WG_TRY(spot, spotAt(frame.address));
    if (m_last.module != module) {
        m_last = {module};
        if (auto file = os::MappedFile::open(module, "module"))
            m_last.file = std::move(*file);
        if (const auto cubin = binary::readElf(m_last.file ? m_last.file->bytes() : ""))
            m_last.inlines.emplace(*cubin);
    }
    return m_last.inlines ? m_last.inlines->chainAt(spot, frame.address - spot.offset) : std::vector<SourcePlace>();
}

Result<std::string> Modules::busIdOf(const os::Path& module) {
    const auto context = contextOf(module);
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

Result<std::vector<const Modules::Loaded*>> Modules::loaded() {
    // "1   0x273f9500   /tmp/cuda-dbg/788/session1/elf.CONTEXT.MODULE.o.GTgRy0"
    WG_TRY(replies, m_channel.runAll({consoleCommand("maintenance info bfds")}));
    auto earlier = std::exchange(m_loaded, {});
    std::vector<const Loaded*> all;
    for (const auto line : split(replies[0].console, '\n')) {
        if (!contains(line, "/cuda-dbg/") || !contains(line, "/elf."))
            continue;
        const os::Path path = trim(line.substr(line.find('/')));
        all.push_back(&(m_loaded[path] = earlier.contains(path) ? std::move(earlier[path]) : readModule(path)));
    }
    return all;
}

Result<std::optional<unsigned>> Modules::registersOf(const Frame& kernel) {
    WG_TRY(module, fileAt(kernel.address, kernel.function));
    WG_TRY(spot, spotAt(kernel.address));
    const auto [known, isNew] = m_registers.try_emplace({module, spot.section});
    if (isNew) {
        const auto file = os::MappedFile::open(module, "module");
        const auto cubin = binary::readElf(file ? (*file)->bytes() : "");
        if (auto counts = cubin ? binary::registerCounts(*cubin) : std::map<std::string, unsigned>();
            counts.contains(spot.section))
            known->second = counts[spot.section];
    }
    return known->second;
}

} // namespace warpglass::debugger
