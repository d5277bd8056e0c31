#include "expr/Object.h"

namespace warpglass::expr {
namespace {

/// Joins bytes into a little-endian number.
TermRef fromBytes(const NumberType& type, const std::function<TermRef(std::uint64_t)>& byteAt) {
    auto whole = constant(sizeNumber, 0);
    for (std::uint64_t index = 0; index < type.size; ++index)
        whole = operate(Op::Or, operate(Op::ShiftLeft, convert(byteAt(index), sizeNumber), 8 * index), whole);
    return bitcast(convert(whole, unsignedOfSize(type.size)), type);
}

TermRef unwritten(const NumberType& type) {
    return failing(type, "The function leaves that part of its result without a value.");
}

} // namespace

Object valueObject(TypeRef type, TermRef value) {
    return {.type = std::move(type), .value = std::move(value)};
}

Object valueObject(const TermRef& value) {
    return valueObject(numberType(value->type), value);
}

Object objectAt(TypeRef type, TermRef address) {
    return {.type = std::move(type), .address = std::move(address)};
}

TermRef Temporaries::create() {
    return make({.op = Op::Temporary, .type = sizeNumber, .index = m_count++});
}

bool Temporaries::holds(const TermRef& address) {
    return splitAddress(address).first->op == Op::Temporary;
}

bool Temporaries::store(const TermRef& address, const TermRef& value) {
    if (!holds(address))
        return false;
    const auto [base, offset] = splitAddress(address);
    const auto end = offset + value->type.size;
    // Of a piece that is partly overwritten, the other bytes are kept.
    std::map<Place, TermRef> kept{{{base->index, offset}, value}};
    const auto first = m_pieces.lower_bound({base->index, offset - std::min<std::uint64_t>(offset, 7)});
    const auto last = m_pieces.lower_bound({base->index, std::max(offset, end)});
    for (auto piece = first; piece != last; ++piece) {
        const auto start = piece->first.second;
        if (start + piece->second->type.size <= offset) {
            kept.insert(*piece);
            continue;
        }
        for (auto at = start; at < start + piece->second->type.size; ++at) {
            if (at < offset || at >= end)
                kept[{base->index, at}] = byteAt({base->index, at});
        }
    }
    m_pieces.erase(first, last);
    m_pieces.merge(kept);
    return true;
}

TermRef Temporaries::byteAt(const Place& place) const {
    const auto next = m_pieces.upper_bound(place);
    if (next == m_pieces.begin())
        return unwritten(byteNumber);
    const auto& [start, piece] = *std::prev(next);
    if (start.first != place.first || place.second - start.second >= piece->type.size)
        return unwritten(byteNumber);
    const auto bits = convert(bitcast(piece, unsignedOfSize(piece->type.size)), sizeNumber);
    return convert(operate(Op::ShiftRight, bits, 8 * (place.second - start.second)), byteNumber);
}

TermRef Temporaries::loadAt(const Place& place, const NumberType& type) const {
    if (const auto piece = m_pieces.find(place); piece != m_pieces.end() && piece->second->type.size >= type.size) {
        const auto bits = bitcast(piece->second, unsignedOfSize(piece->second->type.size));
        return bitcast(convert(bits, unsignedOfSize(type.size)), type);
    }
    // Padding that is copied along with a struct's members has no value, and must not spoil theirs.
    bool isWritten = false;
    const auto whole = fromBytes(type, [&](std::uint64_t index) {
        const auto byte = byteAt({place.first, place.second + index});
        isWritten = isWritten || byte->op != Op::Fail;
        return byte->op == Op::Fail ? constant(byteNumber, 0) : byte;
    });
    return isWritten ? whole : unwritten(type);
}

TermRef Temporaries::load(const TermRef& address, const NumberType& type, const TextRange& range) const {
    const auto [base, offset] = splitAddress(address);
    if (base->op == Op::Temporary)
        return loadAt({base->index, offset}, type);
    // The GPU faults on a misaligned load, as of a member of a packed struct.
    if (offset % type.size != 0 && base->op != Op::Constant)
        return fromBytes(
            type, [&](std::uint64_t index) { return load(operate(Op::Add, address, index), byteNumber, range); });
    return make({.op = Op::Load, .type = type, .operands = {address}, .range = range});
}

void Temporaries::merge(const TermRef& test, const Temporaries& other) {
    const auto mine = *this;
    for (const auto* side : {&other, &mine}) {
        for (const auto& [place, piece] : side->m_pieces) {
            const auto base = make({.op = Op::Temporary, .type = sizeNumber, .index = place.first});
            store(operate(Op::Add, base, place.second),
                  choose(test, mine.loadAt(place, piece->type), other.loadAt(place, piece->type)));
        }
    }
}

TermRef Temporaries::read(const Object& object) const {
    const auto& number = object.type->number;
    if (object.value || !object.bits)
        return object.value ? object.value : load(object.address, number, object.range);
    const auto [shift, width] = *object.bits;
    const auto wide = number.kind == NumberType::Kind::Signed ? longNumber : sizeNumber;
    const auto unit = convert(load(object.address, unsignedOfSize(number.size), object.range), wide);
    return convert(operate(Op::ShiftRight, operate(Op::ShiftLeft, unit, 64 - shift - width), 64 - width), number);
}

Object Temporaries::member(const Object& owner, const Field& field) const {
    return throughReference({.type = field.type,
                             .address = operate(Op::Add, owner.address, field.offset),
                             .bits = field.bits,
                             .range = owner.range});
}

Object Temporaries::throughReference(const Object& object) const {
    if (object.type->kind != Type::Kind::Reference)
        return object;
    return {.type = object.type->target, .address = read(object), .range = object.range, .declared = object.type};
}

} // namespace warpglass::expr
