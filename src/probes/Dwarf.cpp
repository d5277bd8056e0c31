#include "probes/Dwarf.h"

#include "core/Text.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

/// A section's bytes. A label or a symbol takes its room as zeros.
struct Assembled {
    std::string bytes;
    std::map<std::size_t, std::string_view> names;
};

Assembled assemble(const Ptx& ptx, std::string_view section) {
    Assembled result;
    const auto found = ptx.sections.find(section);
    for (auto line : split(found == ptx.sections.end() ? "" : found->second, '\n')) {
        line = trim(line);
        const auto blank = line.find_first_of(" \t");
        if (!line.starts_with(".b") || blank == std::string_view::npos)
            continue;
        const auto size = std::min(parseNumber<unsigned>(line.substr(2, blank - 2)).value_or(0), 64U) / 8;
        for (auto item : split(line.substr(blank), ',')) {
            item = trim(item);
            auto number = item.starts_with("0x") ? parseHex(item) : parseNumber<std::uint64_t>(item);
            if (const auto negative = parseNumber<std::int64_t>(item); negative && !number)
                number = static_cast<std::uint64_t>(*negative);
            if (!number) {
                const auto plus = std::min(item.find('+'), item.size());
                result.names[result.bytes.size()] = item.substr(0, plus);
                number = parseNumber<std::uint64_t>(item.substr(std::min(plus + 1, item.size()))).value_or(0);
            }
            for (unsigned byte = 0; byte < size; ++byte)
                result.bytes += static_cast<char>(*number >> (8 * byte));
        }
    }
    return result;
}

/// Reads zeros beyond the end, and remembers that it did.
class Cursor {
public:
    Cursor(const Assembled& section, std::uint64_t at, std::uint64_t end = ~std::uint64_t{0})
        : m_section(section), m_at(at), m_end(std::min<std::uint64_t>(end, section.bytes.size())) {}

    std::uint64_t position() const { return m_at; }
    bool atEnd() const { return m_at >= m_end; }
    bool overran() const { return m_at > m_end; }

    std::string_view name() const {
        const auto found = m_section.names.find(m_at);
        return found == m_section.names.end() ? std::string_view() : found->second;
    }

    std::uint64_t fixed(unsigned size) {
        std::uint64_t number = 0;
        for (unsigned byte = 0; byte < size; ++byte, ++m_at)
            number |= std::uint64_t{atEnd() ? std::uint8_t{0} : static_cast<std::uint8_t>(m_section.bytes[m_at])}
                      << (8 * byte);
        return number;
    }

    std::uint64_t leb128(bool isSigned = false) {
        std::uint64_t number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const auto byte = fixed(1);
            number |= shift < 64 ? (byte & 0x7fU) << shift : 0;
            if ((byte & 0x80U) == 0)
                return isSigned && (byte & 0x40U) != 0 && shift < 57 ? number | ~std::uint64_t{0} << (shift + 7)
                                                                     : number;
        }
    }

    std::string string() {
        std::string text;
        while (const auto byte = fixed(1))
            text += static_cast<char>(byte);
        return text;
    }

    Cursor block(std::uint64_t size) {
        const Cursor inner(m_section, m_at, std::min(m_end, m_at + std::min(size, m_end)));
        m_at += std::min(size, m_end + 1);
        return inner;
    }

private:
    const Assembled& m_section;
    std::uint64_t m_at;
    std::uint64_t m_end;
};

std::optional<Location> readLocation(Cursor cursor) {
    enum Operation : std::uint8_t { Address = 0x03, PlusConstant = 0x23, Register = 0x90 };
    if (cursor.atEnd())
        return std::nullopt;
    Location location;
    while (!cursor.atEnd()) {
        switch (cursor.fixed(1)) {
        case Address:
            location.symbol = cursor.name();
            location.offset = cursor.fixed(8);
            break;
        case PlusConstant:
            location.offset += cursor.leb128();
            break;
        case Register: // Its number is its name, in ASCII.
            for (auto letters = cursor.leb128(); letters != 0; letters >>= 8U)
                location.registerName.insert(0, 1, static_cast<char>(letters));
            break;
        default:
            return std::nullopt;
        }
    }
    return location;
}

std::vector<LocationRange> readRanges(Cursor cursor) {
    std::vector<LocationRange> ranges;
    while (!cursor.name().empty()) {
        LocationRange range{.start = std::string(cursor.name())};
        cursor.fixed(8);
        range.end = cursor.name();
        cursor.fixed(8);
        range.location = readLocation(cursor.block(cursor.fixed(2)));
        ranges.push_back(std::move(range));
    }
    return ranges;
}

enum class Form : std::uint64_t {
    Address = 0x01,
    Block2 = 0x03,
    Block4 = 0x04,
    Data2 = 0x05,
    Data4 = 0x06,
    Data8 = 0x07,
    String = 0x08,
    Block = 0x09,
    Block1 = 0x0a,
    Data1 = 0x0b,
    Flag = 0x0c,
    Signed = 0x0d,
    Unsigned = 0x0f,
    Reference4 = 0x13,
};

struct Abbreviation {
    Tag tag{};
    bool hasChildren = false;
    std::vector<std::pair<Attribute, Form>> fields;
};

std::map<std::uint64_t, Abbreviation> readAbbreviations(const Assembled& section) {
    std::map<std::uint64_t, Abbreviation> all;
    Cursor cursor(section, 0);
    while (const auto code = cursor.leb128()) {
        Abbreviation abbreviation{Tag{cursor.leb128()}, cursor.fixed(1) != 0, {}};
        while (true) {
            const auto attribute = Attribute{cursor.leb128()};
            const auto form = Form{cursor.leb128()};
            if (attribute == Attribute{})
                break;
            abbreviation.fields.emplace_back(attribute, form);
        }
        all[code] = std::move(abbreviation);
    }
    return all;
}

std::optional<Entry::Value> readValue(Cursor& cursor, Form form, const Assembled& lists) {
    using Value = Entry::Value;
    const auto fixed = [&](unsigned size) {
        Value value{.text = std::string(cursor.name())};
        value.number = cursor.fixed(size);
        if (value.text == ".debug_loc")
            value.ranges = readRanges(Cursor(lists, value.number));
        return value;
    };
    const auto block = [&](std::uint64_t size) { return Value{.location = readLocation(cursor.block(size))}; };
    switch (form) {
    case Form::Data1:
    case Form::Flag:
        return fixed(1);
    case Form::Data2:
        return fixed(2);
    case Form::Data4:
    case Form::Reference4:
        return fixed(4);
    case Form::Data8:
    case Form::Address:
        return fixed(8);
    case Form::Signed:
    case Form::Unsigned:
        return Value{.number = cursor.leb128(form == Form::Signed)};
    case Form::String:
        return Value{.text = cursor.string()};
    case Form::Block:
        return block(cursor.leb128());
    case Form::Block1:
        return block(cursor.fixed(1));
    case Form::Block2:
        return block(cursor.fixed(2));
    case Form::Block4:
        return block(cursor.fixed(4));
    }
    return std::nullopt;
}

} // namespace

Result<Dwarf> Dwarf::read(const Ptx& ptx) {
    Dwarf dwarf;
    const auto info = assemble(ptx, ".debug_info");
    if (info.bytes.empty())
        return dwarf;
    const auto abbreviations = readAbbreviations(assemble(ptx, ".debug_abbrev"));
    const auto lists = assemble(ptx, ".debug_loc");
    const auto damaged = badInput("The debug information in its PTX is damaged, or of a form that is not known.");
    Cursor section(info, 0);
    auto cursor = section.block(section.fixed(4));
    const auto version = cursor.fixed(2);
    cursor.fixed(4);
    if (section.overran() || version < 2 || version > 4 || cursor.fixed(1) != 8)
        return damaged;
    constexpr std::size_t deepest = 256;
    std::vector<Entry*> open;
    while (!cursor.atEnd()) {
        const auto offset = cursor.position();
        const auto code = cursor.leb128();
        if (code == 0) {
            open.resize(std::max<std::size_t>(open.size(), 1) - 1);
            continue;
        }
        const auto abbreviation = abbreviations.find(code);
        if (abbreviation == abbreviations.end() || open.size() > deepest)
            return damaged;
        auto& entry = dwarf.m_entries[offset];
        entry.tag = abbreviation->second.tag;
        for (const auto& [attribute, form] : abbreviation->second.fields) {
            auto value = readValue(cursor, form, lists);
            if (!value || cursor.overran())
                return damaged;
            entry.values[attribute] = std::move(*value);
        }
        if (!open.empty()) {
            entry.parent = open.back();
            open.back()->children.push_back(&entry);
        }
        if (abbreviation->second.hasChildren)
            open.push_back(&entry);
    }
    return dwarf;
}

const Entry::Value* Dwarf::find(const Entry& entry, Attribute attribute) const {
    const auto* at = &entry;
    for (int hops = 0; hops < 3; ++hops) {
        if (const auto own = at->values.find(attribute); own != at->values.end())
            return &own->second;
        const auto link =
            at->values.find(at->values.contains(Attribute::Origin) ? Attribute::Origin : Attribute::Specification);
        const auto linked = link == at->values.end() ? m_entries.end() : m_entries.find(link->second.number);
        if (linked == m_entries.end())
            break;
        at = &linked->second;
    }
    return nullptr;
}

std::optional<std::uint64_t> Dwarf::number(const Entry& entry, Attribute attribute) const {
    const auto* value = find(entry, attribute);
    return value ? std::optional(value->number) : std::nullopt;
}

std::string_view Dwarf::text(const Entry& entry, Attribute attribute) const {
    const auto* value = find(entry, attribute);
    return value ? std::string_view(value->text) : std::string_view();
}

const Entry* Dwarf::follow(const Entry& entry, Attribute attribute) const {
    const auto offset = number(entry, attribute);
    const auto found = offset ? m_entries.find(*offset) : m_entries.end();
    return found == m_entries.end() ? nullptr : &found->second;
}

} // namespace warpglass::probes
