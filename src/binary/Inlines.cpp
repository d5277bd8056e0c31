#include "binary/Inlines.h"

#include "binary/Symbols.h"

namespace warpglass::binary {

std::vector<SourcePlace> Inlines::chainAt(const CodeOffset& codeOffset, std::uint64_t start) const {
    std::optional<std::size_t> at;
    for (const auto index : m_table.rowsOf(codeOffset.section)) {
        if (m_table.rows[index].offsetFrom(start) <= codeOffset.offset)
            at = index;
    }
    std::vector<SourcePlace> chain;
    for (; at; at = m_table.rows[*at].caller) {
        const auto& row = m_table.rows[*at];
        chain.push_back(
            {readableName(row.caller ? row.function : codeOffset.section), m_table.files[row.file], row.line});
    }
    return chain;
}

} // namespace warpglass::binary
