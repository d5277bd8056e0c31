#include "binary/PtxText.h"

#include "base/Text.h"
#include "binary/LineTable.h"

namespace warpglass::binary {
namespace {

struct Text {
    std::vector<std::string_view> lines;
    std::vector<bool> isProbe;
};

Text readText(std::string_view section) {
    Text text{split(section, '\0')};
    // A probe is a scope of its own, which begins by declaring its registers.
    int depth = 0;
    for (const auto line : text.lines) {
        if (depth > 0)
            depth += line.starts_with('{') ? 1 : line.starts_with('}') ? -1 : 0;
        else if (line.starts_with(".reg") && contains(line, "%wg_"))
            depth = 1;
        text.isProbe.push_back(depth > 0);
    }
    return text;
}

/// Returns the statement on a line with its blanks collapsed. A call spans several lines, which are joined.
std::string statementAt(const Text& text, std::size_t index) {
    constexpr std::size_t mostLines = 16;
    std::vector<std::string> words;
    const bool isCall = contains(text.lines[index], "call");
    for (auto at = index; at < std::min(text.lines.size(), index + (isCall ? mostLines : 1)); ++at) {
        const auto line = replaceAll(std::string(text.lines[at]), "\t", " ");
        for (const auto word : split(line, ' ')) {
            if (!word.empty())
                words.emplace_back(word);
        }
        if (contains(line, ";"))
            break;
    }
    return join(words, " ");
}

} // namespace

std::map<std::uint64_t, PtxStatement> ptxOf(const Elf& cubin, std::string_view symbol, std::uint64_t start) {
    const CubinLines table(cubin, ptxLineSection);
    std::map<std::size_t, Text> texts;
    std::map<std::uint64_t, PtxStatement> statements;
    for (const auto at : table.rowsOf(symbol)) {
        const auto& row = table.rows[at];
        if (!texts.contains(row.file))
            texts[row.file] = readText(table.ptxTextOf(cubin, row));
        const auto& text = texts[row.file];
        if (const auto index = static_cast<std::size_t>(row.line) - 1; index < text.lines.size())
            statements[row.offsetFrom(start)] = {statementAt(text, index), text.isProbe[index]};
    }
    return statements;
}

} // namespace warpglass::binary
