#include "binary/Instructions.h"

#include "binary/Bytes.h"
#include "binary/LineTable.h"
#include "binary/Symbols.h"
#include "model/Fault.h"

#include <map>

namespace warpglass::binary {

std::set<CodeOffset> offsetsAfterTraps(const Elf& cubin) {
    constexpr std::string_view prefix = ".text.";
    constexpr std::uint16_t opcodeBits = 0xfff;
    constexpr std::uint16_t trapOpcode = 0x95c;
    std::map<std::size_t, std::set<std::uint64_t>> starts;
    for (const auto& symbol : readSymbols(cubin)) {
        if (symbol.isFunction && symbol.section < cubin.sections.size())
            starts[symbol.section].insert({0, symbol.address});
    }
    std::set<CodeOffset> codeOffsets;
    for (const auto& [index, functions] : starts) {
        const auto& [name, code] = cubin.sections[index];
        for (std::uint64_t at = 0; name.starts_with(prefix) && fits(code, at, instructionSize); at += instructionSize) {
            if ((readAt<std::uint16_t>(code, at) & opcodeBits) == trapOpcode)
                codeOffsets.insert({std::string(name.substr(prefix.size())),
                                    at + instructionSize - *std::prev(functions.upper_bound(at))});
        }
    }
    return codeOffsets;
}

std::optional<std::size_t> ptxLineAt(const Elf& cubin, const CodeOffset& codeOffset) {
    const CubinLines table(cubin, ptxLineSection);
    std::optional<std::size_t> line;
    for (const auto index : table.rowsOf(codeOffset.section)) {
        if (table.rows[index].address <= codeOffset.offset)
            line = static_cast<std::size_t>(table.rows[index].line);
    }
    return line;
}

} // namespace warpglass::binary
