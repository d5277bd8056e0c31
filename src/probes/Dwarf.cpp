#include "probes/Dwarf.h"

#include "binary/Cursor.h"
#include "core/Text.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

using binary::Cursor;

/// A section's bytes. A label or a symbol takes its room as zeros.
struct Assembled {
    std::string bytes;
    std::map<std::size_t, std::string_view> names;

    std::string_view nameAt(const Cursor& cursor) const {
        const auto found = names.find(cursor.position());
        return found == names.end() ? std::string_view() : found->second;
    }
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

std::optional<Location> readLocation(const Assembled& section, Cursor cursor) {
    enum Operation : std::uint8_t { Address = 0x03, PlusConstant = 0x23, Register = 0x90 };
    if (cursor.atEnd())
        return std::nullopt;
    Location location;
    while (!cursor.atEnd()) {
        switch (cursor.byte()) {
        case Address:
            location.symbol = section.nameAt(cursor);
            location.offset = cursor.fixed<std::uint64_t>();
            break;
        case PlusConstant:
            location.offset += cursor.number();
            break;
        case Register: // Its number is its name, in ASCII.
            for (auto letters = cursor.number(); letters != 0; letters >>= 8U)
                location.registerName.insert(0, 1, static_cast<char>(letters));
            break;
        default:
            return std::nullopt;
        }
    }
    return location;
}

std::vector<LocationRange> readRanges(const Assembled& section, std::uint64_t offset) {
    Cursor cursor(section.bytes, offset);
    std::vector<LocationRange> ranges;
    while (!cursor.atEnd() && !section.nameAt(cursor).empty()) {
        LocationRange range{.start = std::string(section.nameAt(cursor))};
        cursor.skip(8);
        range.end = section.nameAt(cursor);
        cursor.skip(8);
        range.location = readLocation(section, cursor.block(cursor.fixed<std::uint16_t>()));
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
    Cursor cursor(section.bytes, 0);
    while (const auto code = cursor.number()) {
        Abbreviation abbreviation{Tag{cursor.number()}, cursor.byte() != 0, {}};
        while (true) {
            const auto attribute = Attribute{cursor.number()};
            const auto form = Form{cursor.number()};
            if (attribute == Attribute{})
                break;
            abbreviation.fields.emplace_back(attribute, form);
        }
        all[code] = std::move(abbreviation);
    }
    return all;
}

std::optional<Entry::Value> readValue(Cursor& cursor, Form form, const Assembled& section, const Assembled& lists) {
    using Value = Entry::Value;
    const auto fixed = [&]<typename Number>(Number) {
        Value value{.text = std::string(section.nameAt(cursor))};
        value.number = cursor.fixed<Number>();
        if (value.text == ".debug_loc")
            value.ranges = readRanges(lists, value.number);
        return value;
    };
    const auto block = [&](std::uint64_t size) { return Value{.location = readLocation(section, cursor.block(size))}; };
    switch (form) {
    case Form::Data1:
    case Form::Flag:
        return fixed(std::uint8_t{});
    case Form::Data2:
        return fixed(std::uint16_t{});
    case Form::Data4:
    case Form::Reference4:
        return fixed(std::uint32_t{});
    case Form::Data8:
    case Form::Address:
        return fixed(std::uint64_t{});
    case Form::Signed:
    case Form::Unsigned:
        return Value{.number = cursor.number(form == Form::Signed)};
    case Form::String:
        return Value{.text = std::string(cursor.text())};
    case Form::Block:
        return block(cursor.number());
    case Form::Block1:
        return block(cursor.byte());
    case Form::Block2:
        return block(cursor.fixed<std::uint16_t>());
    case Form::Block4:
        return block(cursor.fixed<std::uint32_t>());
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
    Cursor section(info.bytes, 0);
    auto cursor = section.block(section.fixed<std::uint32_t>());
    const auto version = cursor.fixed<std::uint16_t>();
    cursor.skip(4);
    if (section.overran() || version < 2 || version > 4 || cursor.byte() != 8)
        return damaged;
    constexpr std::size_t deepest = 256;
    std::vector<Entry*> open;
    while (!cursor.atEnd()) {
        const auto offset = cursor.position();
        const auto code = cursor.number();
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
            auto value = readValue(cursor, form, info, lists);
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
