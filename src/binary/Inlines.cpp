#include "binary/Inlines.h"

#include "binary/Symbols.h"

namespace warpglass::binary {

Inlines::Inlines(const Elf& cubin) : m_table(readLineTable(cubin)), m_rowsByFunction(rowsByFunction(cubin, m_table)) {}

std::vector<SourcePlace> Inlines::chainAt(const Spot& spot, std::uint64_t start) const {
    const auto rows = m_rowsByFunction.find(spot.section);
    if (rows == m_rowsByFunction.end())
        return {};
    std::optional<std::size_t> at;
    for (const auto index : rows->second) {
        if (m_table.rows[index].offsetFrom(start) <= spot.offset)
            at = index;
    }
    std::vector<SourcePlace> chain;
    for (; at; at = m_table.rows[*at].caller) {
        const auto& row = m_table.rows[*at];
        chain.push_back({readableName(row.caller ? row.function : spot.section), m_table.files[row.file], row.line});
    }
    return chain;
}

} // namespace warpglass::binary
