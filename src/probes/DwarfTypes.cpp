#include "probes/DwarfTypes.h"

#include <algorithm>
#include <bit>

namespace warpglass::probes {
namespace {

using Kind = Type::Kind;

/// Limits the recursion, in case damaged entries refer to themselves.
constexpr int maxTypeDepth = 32;

Type basicType(std::uint64_t encoding, std::uint64_t size) {
    enum Encoding : std::uint64_t { Bool = 2, Float = 4, Signed, SignedChar, Unsigned, UnsignedChar, Unicode = 16 };
    switch (encoding) {
    case Bool:
        return boolType;
    case Float:
        return {size < 4 ? Kind::Opaque : Kind::Float, size};
    case Signed:
    case SignedChar:
        return {Kind::Signed, size};
    case Unsigned:
    case UnsignedChar:
    case Unicode:
        return {Kind::Unsigned, size};
    default:
        return {Kind::Opaque, size};
    }
}

/// nvcc does not record the underlying type, so its signedness is inferred from the enumerators.
Type enumerationType(const Dwarf& dwarf, const Entry& entry, std::uint64_t size) {
    const auto largest = (std::int64_t{1} << (8 * size - 2)) - 1 + (std::int64_t{1} << (8 * size - 2));
    const bool needsTopBit = std::ranges::any_of(entry.children, [&](const Entry* each) {
        return static_cast<std::int64_t>(dwarf.number(*each, Attribute::Constant).value_or(0)) > largest;
    });
    return {needsTopBit ? Kind::Unsigned : Kind::Signed, size};
}

Type arrayType(const Dwarf& dwarf, const Entry& entry, Type element) {
    for (auto each = entry.children.rbegin(); each != entry.children.rend(); ++each) {
        const auto last = dwarf.number(**each, Attribute::UpperBound);
        const auto count = dwarf.number(**each, Attribute::Count).value_or(last ? *last + 1 : 0);
        element = Type{Kind::Array, element.size * count, std::make_shared<const Type>(element)};
    }
    return element;
}

Type readType(const Dwarf& dwarf, const Entry* entry, int depth) {
    if (!entry || depth > maxTypeDepth)
        return {};
    const auto size = dwarf.number(*entry, Attribute::ByteSize).value_or(0);
    const auto inner = [&] { return readType(dwarf, dwarf.follow(*entry, Attribute::Type), depth + 1); };
    if ((entry->tag == Tag::Basic || entry->tag == Tag::Enumeration) && (size > 8 || !std::has_single_bit(size)))
        return {Kind::Opaque, size};
    switch (entry->tag) {
    case Tag::Basic:
        return basicType(dwarf.number(*entry, Attribute::Encoding).value_or(0), size);
    case Tag::Enumeration:
        return enumerationType(dwarf, *entry, size);
    case Tag::Pointer:
        return pointerTo(inner());
    case Tag::Reference:
    case Tag::RvalueReference:
        return {Kind::Reference, 8, std::make_shared<const Type>(inner())};
    case Tag::Array:
        return arrayType(dwarf, *entry, inner());
    case Tag::Class:
    case Tag::Structure:
    case Tag::Union:
        return {Kind::Record, size, nullptr, entry};
    case Tag::Typedef:
    case Tag::Const:
    case Tag::Volatile:
    case Tag::Restrict:
        return inner();
    default:
        return {};
    }
}

std::optional<Member> readMember(const Dwarf& dwarf, const Entry& entry) {
    const auto* place = dwarf.find(entry, Attribute::MemberOffset);
    // The offset of a virtual base is a DWARF expression, and a static member has no offset.
    if (place ? !place->location && place->number == 0 : entry.parent->tag != Tag::Union)
        return std::nullopt;
    Member member{.type = typeOf(dwarf, entry)};
    if (place)
        member.offset = place->location ? place->location->offset : place->number;
    if (const auto width = dwarf.number(entry, Attribute::BitSize)) {
        const auto fromTop = dwarf.number(entry, Attribute::BitOffset);
        const auto unit = 8 * member.type.size;
        if (!member.type.isInteger() || !fromTop || *width > unit || *fromTop > unit - *width)
            return std::nullopt;
        member.bits = BitField{unit - *fromTop - *width, *width};
    }
    return member;
}

std::optional<Member> search(const Dwarf& dwarf, const Type& record, std::string_view name,
                             std::set<const Entry*>& seen) {
    if (!record.record || !seen.insert(record.record).second)
        return std::nullopt;
    const auto& children = record.record->children;
    for (const auto* child : children) {
        if (child->tag == Tag::Member && dwarf.text(*child, Attribute::Name) == name)
            return readMember(dwarf, *child);
    }
    for (const auto* child : children) {
        const auto childName = dwarf.text(*child, Attribute::Name);
        const bool isPart = child->tag == Tag::Inheritance ||
                            (child->tag == Tag::Member && (childName.empty() || childName.starts_with("__b_")));
        const auto part = isPart ? readMember(dwarf, *child) : std::nullopt;
        if (auto member = part ? search(dwarf, part->type, name, seen) : std::nullopt) {
            member->offset += part->offset;
            return member;
        }
    }
    return std::nullopt;
}

} // namespace

Type pointerTo(const Type& target) {
    return {Kind::Pointer, 8, std::make_shared<const Type>(target)};
}

Type typeOf(const Dwarf& dwarf, const Entry& entry) {
    return readType(dwarf, entry.tag == Tag::Enumerator ? entry.parent : dwarf.follow(entry, Attribute::Type), 0);
}

std::optional<Member> findMember(const Dwarf& dwarf, const Type& record, std::string_view name) {
    std::set<const Entry*> seen;
    return search(dwarf, record, name, seen);
}

} // namespace warpglass::probes
