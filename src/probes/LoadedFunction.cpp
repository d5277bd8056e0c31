#include "probes/LoadedFunction.h"

#include "base/SourcePath.h"
#include "base/Text.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

constexpr std::string_view ptxLineSection = ".nv_debug_line_sass";

/// The text of the function that has code on a line, with the number of its first line. Lines end in a zero byte.
std::pair<std::string, int> functionAround(std::string_view section, std::string_view symbol, int line) {
    const auto lines = split(section, '\0');
    const auto isHeading = [&](std::string_view text) {
        return (contains(text, ".entry") || contains(text, ".func")) && std::ranges::count(wordsOf(text), symbol) > 0;
    };
    auto first = std::min(static_cast<std::size_t>(line), lines.size());
    while (first > 0 && !isHeading(lines[first - 1]))
        --first;
    std::string text;
    std::ptrdiff_t depth = 0;
    for (auto at = first; at > 0 && at <= lines.size(); ++at) {
        const auto each = lines[at - 1];
        text += concat(each, "\n");
        depth += std::ranges::count(each, '{') - std::ranges::count(each, '}');
        if (depth == 0 && contains(each, "}"))
            break;
    }
    return {std::move(text), static_cast<int>(first)};
}

bool beginsBasicBlock(const Statement& label) {
    return contains(label.name, "BB");
}

const std::vector<std::size_t>& rowsOf(const binary::RowsByFunction& rows, std::string_view symbol) {
    static const std::vector<std::size_t> none;
    const auto found = rows.find(symbol);
    return found == rows.end() ? none : found->second;
}

} // namespace

CubinTables::CubinTables(const binary::Elf& elf)
    : cubin(elf), sourceLines(binary::readLineTable(elf)), sourceRows(binary::rowsByFunction(elf, sourceLines)),
      ptxLines(binary::readLineTable(elf, ptxLineSection)),
      ptxRows(binary::rowsByFunction(elf, ptxLines, ptxLineSection)), registers(elf) {}

std::unique_ptr<LoadedFunction> LoadedFunction::read(const CubinTables& tables, const Entry& entry,
                                                     std::string_view symbol) {
    auto function = std::make_unique<LoadedFunction>();
    function->m_start = parseHex(entry.values.at(Attribute::Start).text).value_or(0);
    function->m_stays = tables.registers.staysIn(symbol);
    for (const auto& [name, stays] : function->m_stays)
        function->m_tellsHalves |= std::ranges::count(stays, 1U, &binary::RegisterStay::part) > 0;
    function->readCode(tables, symbol);
    if (!function->m_statements.empty()) {
        function->markSourceLines(tables, symbol);
        function->nameLabels(entry);
    }
    return function;
}

void LoadedFunction::readCode(const CubinTables& tables, std::string_view symbol) {
    const auto& rows = rowsOf(tables.ptxRows, symbol);
    if (rows.empty())
        return;
    // The table names its text only where there are several.
    const auto& lastRow = tables.ptxLines.rows[rows.back()];
    const auto section = baseName(tables.ptxLines.files[lastRow.file]);
    auto [text, line] =
        functionAround(tables.cubin.bytesOf(section.empty() ? ".nv_debug_ptx_txt" : section), symbol, lastRow.line);
    auto ptx = readPtx(".address_size 64\n" + text);
    if (!ptx || ptx->functions.size() != 1 || ptx->functions.front().body.empty())
        return;
    m_ptx = std::move(*ptx);
    const auto& function = m_ptx.functions.front();
    m_flow = std::make_shared<const Flow>(function);

    std::map<int, std::size_t> byLine{{0, 0}};
    const char* counted = m_ptx.text->data() + m_ptx.headerEnd + 1;
    for (std::size_t at = 0; at < function.body.size(); ++at) {
        const auto& statement = function.body[at];
        line += static_cast<int>(std::count(counted, statement.text.data(), '\n'));
        counted = statement.text.data();
        if (statement.kind == Statement::Kind::Instruction)
            byLine.emplace(line, at);
    }
    for (const auto index : rows) {
        const auto& row = tables.ptxLines.rows[index];
        const auto statement = std::prev(byLine.upper_bound(std::max(row.line, 0)))->second;
        // A row that repeats a statement marks more of its instructions.
        if (m_statements.empty() || m_statements.rbegin()->second != statement)
            m_statements[row.offsetFrom(m_start)] = statement;
        m_offsets.emplace(statement, row.offsetFrom(m_start));
    }
}

void LoadedFunction::markSourceLines(const CubinTables& tables, std::string_view symbol) {
    std::map<std::uint64_t, SourceMark> marks{{0, {}}};
    for (const auto index : rowsOf(tables.sourceRows, symbol)) {
        const auto& row = tables.sourceLines.rows[index];
        marks[row.offsetFrom(m_start)] = {.file = static_cast<int>(row.file), .line = row.line};
        m_ptx.files.try_emplace(static_cast<int>(row.file), tables.sourceLines.files[row.file]);
    }
    SourceMark mark;
    for (std::size_t at = 0; auto& statement : m_ptx.functions.front().body) {
        if (const auto offset = m_offsets.find(at++); offset != m_offsets.end())
            mark = std::prev(marks.upper_bound(offset->second))->second;
        statement.mark = mark;
    }
}

void LoadedFunction::nameLabels(const Entry& entry) {
    if (const auto recorded = entry.values.find(Attribute::Location); recorded != entry.values.end()) {
        std::size_t previous = 0;
        for (const auto& range : recorded->second.ranges) {
            const auto name = range.location ? std::string_view(range.location->registerName) : "";
            if (range.start.starts_with(lostLabelPrefix))
                findLostLabel(range.start, name, previous);
            nameLabel(range.start, name);
            previous = m_ptx.functions.front().labelled(range.start).value_or(previous);
        }
        for (const auto& range : recorded->second.ranges)
            nameLabel(range.end, "");
    }
    for (const auto* child : entry.children)
        nameLabels(*child);
    for (const auto bound : {Attribute::Start, Attribute::End}) {
        if (const auto found = entry.values.find(bound); found != entry.values.end())
            nameLabel(found->second.text, "");
    }
}

/// Several labels can have one address. The one meant is that which follows a write of the register, or else the last.
/// That of a basic block is meant only when there is no other.
void LoadedFunction::nameLabel(const std::string& address, std::string_view registerName) {
    auto& function = m_ptx.functions.front();
    const auto number = parseHex(address);
    if (!number || *number < m_start)
        return;
    const auto next = m_statements.lower_bound(std::max<std::uint64_t>(*number - m_start, 1));
    std::optional<std::size_t> meant;
    for (auto at = next == m_statements.end() ? function.body.size() : next->second; at-- > 1;) {
        const auto& statement = function.body[at];
        if (m_offsets.contains(at))
            break;
        if (statement.kind != Statement::Kind::Label)
            continue;
        const bool followsWrite = !registerName.empty() && function.body[at - 1].writes(registerName);
        if (!meant || (!beginsBasicBlock(statement) && (followsWrite || beginsBasicBlock(function.body[*meant]))))
            meant = at;
    }
    if (meant)
        function.labels.try_emplace({address, std::nullopt}, *meant);
}

/// A range begins at the first label after its register is written.
void LoadedFunction::findLostLabel(const std::string& name, std::string_view registerName, std::size_t from) {
    auto& function = m_ptx.functions.front();
    const auto& body = function.body;
    const auto writer = std::find_if(body.begin() + static_cast<std::ptrdiff_t>(from), body.end(),
                                     [&](const Statement& each) { return each.writes(registerName); });
    const auto label = std::ranges::find(writer, body.end(), Statement::Kind::Label, &Statement::kind);
    if (!registerName.empty() && label != body.end() && !beginsBasicBlock(*label))
        function.labels.try_emplace({name, std::nullopt}, label - body.begin());
}

bool LoadedFunction::hasLabelsOf(const Entry::Value& recorded) const {
    return std::ranges::all_of(recorded.ranges, [&](const LocationRange& each) {
        return m_ptx.functions.front().labelled(each.start) && m_ptx.functions.front().labelled(each.end);
    });
}

std::vector<Site> LoadedFunction::sitesAt(std::uint64_t offset) const {
    const auto next = m_statements.upper_bound(offset);
    if (next == m_statements.begin())
        return {};
    const auto& function = m_ptx.functions.front();
    const auto siteOf = [&](std::size_t statement) {
        return Site{
            .function = &function, .flow = m_flow, .statement = statement, .mark = function.body[statement].mark};
    };
    const auto& [begin, statement] = *std::prev(next);
    // What a call does to the caller's registers is done by later statements.
    if (begin == offset || next == m_statements.end() || function.body[statement].operation() == "call")
        return {siteOf(statement)};
    return {siteOf(statement), siteOf(next->second)};
}

std::vector<binary::RegisterStay> LoadedFunction::partsAt(std::string_view name, std::uint64_t offset) const {
    const auto all = m_stays.find(name);
    std::map<unsigned, binary::RegisterStay> current;
    for (const auto& stay : all == m_stays.end() ? std::vector<binary::RegisterStay>() : all->second) {
        // Where one stay ends as the next begins, the instruction that moves the value has yet to run.
        if (stay.first < offset && offset <= stay.last)
            current[stay.part] = stay;
        else if (stay.first == offset)
            current.try_emplace(stay.part, stay);
    }
    std::vector<binary::RegisterStay> parts;
    for (const auto& [part, stay] : current)
        parts.push_back(stay);
    // After a variable's last use, ptxas may give away one of its two registers before the other.
    const bool isWide = m_tellsHalves && (name.starts_with("%rd") || name.starts_with("%fd"));
    if (isWide && parts.size() == 1 && parts.front().home != binary::RegisterStay::Home::Other)
        parts.clear();
    return parts;
}

bool LoadedFunction::wasKeptUntil(std::string_view name, const Site& site) const {
    const auto kept = m_flow->follow([&](Flow::Facts facts, std::size_t at) {
        if (site.function->body[at].writes(name))
            return facts.set();
        const auto offset = m_offsets.find(at);
        return facts.any() && offset != m_offsets.end() && partsAt(name, offset->second).empty() ? facts.reset()
                                                                                                 : facts;
    });
    return kept[site.statement].any();
}

} // namespace warpglass::probes
