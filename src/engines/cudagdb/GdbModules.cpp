#include "engines/cudagdb/GdbModules.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/BuiltSources.h"
#include "binary/FrameRepair.h"
#include "binary/KernelFacts.h"
#include "binary/LineTable.h"
#include "binary/Program.h"
#include "binary/Symbols.h"
#include "engines/cudagdb/Decoders.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

std::optional<std::uint64_t> contextOf(const platform::Path& module) {
    return parseHex(between(module.filename().native(), "elf.", ".").value_or(""));
}

GdbModules::Loaded readModule(const platform::Path& path) {
    GdbModules::Loaded module{contextOf(path).value_or(0)};
    const auto file = platform::MappedFile::open(path, "module");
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

Result<GdbModules::Located> GdbModules::querySymbol(std::uint64_t address) {
    WG_TRY(replies, m_channel.runAll({consoleCommand("info symbol " + toHex(address))}));
    const auto symbol = decodeSymbol(replies[0].console);
    const auto function = symbol.deviceFunction();
    // If the program exits meanwhile, cuda-gdb prints that first, so the message may be anywhere in the reply.
    return Located{.module = function.empty() ? "" : symbol.file,
                   .codeOffset = {function, symbol.offset},
                   .isGone = contains(replies[0].console, "No symbol matches")};
}

Result<GdbModules::Located> GdbModules::locate(std::uint64_t address, const std::string& function) {
    // Another module may have taken the place of one that has gone, even with the same function.
    if (const auto known = m_located.find({address, function});
        known != m_located.end() && (!known->second.hadFile || platform::exists(known->second.module)))
        return known->second;
    WG_TRY(located, querySymbol(address));
    located.hadFile = platform::exists(located.module);
    if (!located.isGone)
        m_located[{address, function}] = located;
    return located;
}

GdbModules::Opened& GdbModules::open(const platform::Path& module) {
    if (m_opened.module == module)
        return m_opened;
    m_opened = {module};
    if (auto file = platform::MappedFile::open(module, "module"))
        m_opened.file = std::move(*file);
    if (auto cubin = binary::readElf(m_opened.file ? m_opened.file->bytes() : ""))
        m_opened.cubin = std::move(*cubin);
    return m_opened;
}

Result<platform::Path> GdbModules::fileAt(std::uint64_t address, const std::string& function) {
    WG_TRY(located, locate(address, function));
    return located.module;
}

Result<binary::CodeOffset> GdbModules::codeOffsetAt(std::uint64_t address) {
    WG_TRY(located, querySymbol(address));
    return located.codeOffset;
}

Result<std::vector<SourcePlace>> GdbModules::inlineChainAt(const Frame& frame, bool isCaller) {
    WG_TRY(located, locate(frame.address, frame.function));
    auto& opened = open(located.module);
    if (!opened.inlines)
        opened.inlines.emplace(opened.cubin);
    const auto& [section, offset] = located.codeOffset;
    return opened.inlines->chainAt({section, offset - (isCaller && offset > 0 ? 1 : 0)}, frame.address - offset);
}

Result<std::string> GdbModules::busIdOf(const platform::Path& module) {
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

Result<GdbModules::Facts> GdbModules::factsOf(const Frame& frame) {
    WG_TRY(module, fileAt(frame.address, frame.function));
    if (m_facts.contains(module))
        return m_facts[module];
    const auto& opened = open(module);
    if (!opened.file)
        return m_facts[module];
    const auto symbols = binary::readSymbols(opened.cubin);
    const auto has = [&](std::string_view start) {
        return std::ranges::any_of(symbols, [&](const auto& each) { return each.name.starts_with(start); });
    };
    return m_facts[module] = {!binary::cubinRepairs(opened.file->bytes()).empty(), has("vprintf"),
                              binary::debugLevelOf(opened.cubin) != DebugLevel::Full, has("__warpglass_")};
}

Result<std::vector<BuiltSource>> GdbModules::newSourcesOf(const Frame& frame) {
    WG_TRY(module, fileAt(frame.address, frame.function));
    return m_withListedSources.insert(module).second ? binary::builtSources(open(module).cubin)
                                                     : std::vector<BuiltSource>();
}

Result<std::vector<const GdbModules::Loaded*>> GdbModules::loaded() {
    // "1   0x273f9500   /tmp/cuda-dbg/788/session1/elf.CONTEXT.MODULE.o.GTgRy0"
    WG_TRY(replies, m_channel.runAll({consoleCommand("maintenance info bfds")}));
    auto earlier = std::exchange(m_loaded, {});
    std::vector<const Loaded*> all;
    for (const auto line : split(replies[0].console, '\n')) {
        if (!contains(line, "/cuda-dbg/") || !contains(line, "/elf."))
            continue;
        const platform::Path path = trim(line.substr(line.find('/')));
        all.push_back(&(m_loaded[path] = earlier.contains(path) ? std::move(earlier[path]) : readModule(path)));
    }
    return all;
}

Result<std::optional<unsigned>> GdbModules::registersOf(const Frame& kernel) {
    WG_TRY(located, locate(kernel.address, kernel.function));
    const auto [known, isNew] = m_registers.try_emplace({located.module, located.codeOffset.section});
    if (isNew) {
        const auto counts = binary::registerCounts(open(located.module).cubin);
        if (const auto count = counts.find(located.codeOffset.section); count != counts.end())
            known->second = count->second;
    }
    return known->second;
}

} // namespace warpglass::cudagdb
