#include "engines/cudagdb/GdbCode.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/Symbols.h"
#include "engines/cudagdb/GdbModules.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

Result<std::vector<Instruction>> GdbCode::functionAt(std::uint64_t address) {
    const auto command = concat("-data-disassemble -a ", toHex(address), " -- 0");
    std::vector<Instruction> instructions;
    // The first try may fail in cuda-gdb 13.1.
    for (int tries = 0; tries < 2 && instructions.empty(); ++tries) {
        WG_TRY(replies, m_channel.runAll({command}));
        for (const auto& row : replies[0].results["asm_insns"].items)
            instructions.push_back({parseHex(row["address"].text).value_or(0), row["inst"].text});
        if (!instructions.empty() && instructions.front().text.starts_with("Cannot"))
            instructions.clear();
    }
    return instructions;
}

Result<std::vector<std::vector<SourcePlace>>> GdbCode::placesAt(std::span<const std::uint64_t> addresses) {
    Commands commands;
    for (const auto address : addresses)
        commands.push_back(consoleCommand("info line *" + toHex(address)));
    WG_TRY(replies, m_channel.runAll(commands));
    std::vector<std::vector<SourcePlace>> places;
    for (const auto& reply : replies) {
        auto& chain = places.emplace_back(decodePlaces(reply.console));
        // cuda-gdb tells only the innermost of the inlined calls.
        const Frame frame{.function = chain.back().function, .address = addresses[places.size() - 1]};
        WG_TRY(whole, chain.size() > 1 ? m_modules.inlineChainAt(frame) : std::vector<SourcePlace>());
        if (whole.size() > 1 && whole[0].line == chain[0].line)
            chain = std::move(whole);
    }
    return places;
}

// Line 7 of "/src/a.cu" starts at address 0x7f2d0 <_Z6lookUpPf+208> and ends at 0x7f300 <_Z6lookUpPf+256> inlined from
// _Z5fetchPf at line 12 of a.cu.
std::vector<SourcePlace> decodePlaces(std::string_view text) {
    const auto symbol = between(text, " <", ">").value_or("");
    const auto outermost = binary::readableName(symbol.substr(0, symbol.find('+')));
    std::vector<SourcePlace> places{{outermost, std::string(between(text, " of \"", "\" ").value_or("")),
                                     parseNumber<int>(between(text, "Line ", " of").value_or("")).value_or(0)}};
    constexpr std::string_view inlined = " inlined from ";
    for (auto at = text.find(inlined); at != std::string_view::npos;) {
        const auto next = text.find(inlined, at + 1);
        const auto part = trim(text.substr(at + inlined.size(), next - std::min(next, at + inlined.size())));
        const auto where = part.substr(std::min(part.size(), part.find(" at line ")));
        auto file = where.substr(std::min(where.size(), where.find(" of ") + 4));
        file.remove_suffix(file.ends_with('.') ? 1 : 0);
        places.back().function = binary::readableName(part.substr(0, part.size() - where.size()));
        places.push_back({outermost, std::string(baseName(places[0].file) == file ? places[0].file : file),
                          parseNumber<int>(between(where, " line ", " of").value_or("")).value_or(0)});
        at = next;
    }
    return places;
}

} // namespace warpglass::cudagdb
