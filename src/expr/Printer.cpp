#include "expr/Printer.h"

#include "expr/ScalarText.h"

#include <algorithm>

namespace warpglass::expr {
namespace {

constexpr std::uint64_t summaryElements = 8;
constexpr std::uint64_t usualElements = 200;
constexpr int deepestValue = 8;
/// A struct up to this size is read at once, even if only its beginning is written.
constexpr std::uint64_t smallObject = 1024;

bool isByte(const Type& type) {
    return type.kind == Type::Kind::Number && type.size == 1 && type.isInteger() && type.number != boolNumber;
}

} // namespace

Value valueFor(const Error& error) {
    return {error.kind == ErrorKind::Unavailable ? ValueState::OptimizedOut : ValueState::Unreadable, error.message};
}

std::optional<Sequence> elementsOf(const Object& object, const Temporaries& temporaries) {
    if (object.type->kind != Type::Kind::Array || !object.address)
        return sequenceIn(object, temporaries);
    const auto at = [element = object.type->target, data = object.address](const TermRef& position) {
        return objectAt(element, operate(Op::Add, data, operate(Op::Multiply, position, element->size)));
    };
    return Sequence{.element = object.type->target,
                    .length = object.length ? object.length : constant(sizeNumber, object.type->count),
                    .data = object.address,
                    .at = at,
                    .hasFixedLength = true};
}

Result<Value> Printer::print(const Object& object, Detail detail) {
    m_detail = detail;
    m_budget = detail == Detail::Whole ? largestValue : detail == Detail::Usual ? usualElements : 5 * summaryElements;
    m_text.clear();
    const auto status = append(object, 0);
    if (!status)
        return concernsOneValue(status.error()) ? Result(valueFor(status.error())) : status.error();
    return Value{ValueState::Read, std::move(m_text)};
}

Result<Object> Printer::settled(Object object) {
    if (object.address && !object.value && !Temporaries::holds(object.address)) {
        WG_TRY(address, m_evaluator.evaluate(object.address));
        const auto place = constant(sizeNumber, address.bits);
        object.address =
            address.space ? make({.op = Op::InSpace, .type = sizeNumber, .operands = {place}, .space = address.space})
                          : place;
    }
    return object;
}

std::uint64_t Printer::shownOf(std::uint64_t length) const {
    return std::min({length, m_budget, m_detail == Detail::Summary ? summaryElements : m_budget});
}

const std::vector<Field>& Printer::membersIn(const Type& type) {
    const auto [known, isNew] = m_members.try_emplace(&type.body());
    if (isNew)
        known->second = membersOf(type);
    return known->second;
}

/// Whether an object's own bytes are all that it takes to write it.
bool Printer::isFlat(const TypeRef& type, int depth) {
    if (type->isScalar())
        return !type->target || !type->target->isCharacter();
    if (depth > deepestValue || type->size == 0)
        return false;
    if (type->kind == Type::Kind::Array)
        return isFlat(type->target, depth + 1);
    return type->kind == Type::Kind::Record && !isLibraryType(type) &&
           std::ranges::all_of(membersIn(*type), [&](const Field& each) {
               return !each.bits && each.offset + each.type->size <= type->size && isFlat(each.type, depth + 1);
           });
}

void Printer::appendFlat(const Type& type, std::string_view bytes) {
    if (type.isScalar()) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes.data(), type.size);
        m_budget -= m_budget > 0 ? 1 : 0;
        return appendScalar(type, bits, m_radix, m_text);
    }
    if (type.kind == Type::Kind::Array)
        return appendFlatElements(*type.target, bytes.substr(0, type.size), type.count);
    m_text += '{';
    for (const auto& member : membersIn(type)) {
        m_text += m_text.ends_with('{') ? "" : ", ";
        if (m_budget == 0) {
            m_text += "…";
            break;
        }
        m_text.append(member.name).append(" = ");
        appendFlat(*member.type, bytes.substr(member.offset));
    }
    m_text += '}';
}

/// `bytes` may hold fewer elements than the array has.
void Printer::appendFlatElements(const Type& element, std::string_view bytes, std::uint64_t length) {
    const bool isWhole = m_detail == Detail::Whole;
    if (isByte(element) && m_radix == Radix::Default && (element.isCharacter() || isWhole)) {
        auto shown = bytes.substr(0, isWhole ? length : usualElements);
        const bool isCut = shown.size() < length && (isWhole || !shown.ends_with('\0'));
        // A literal implies one zero at its end. Only a whole value keeps the others.
        shown.remove_suffix(!isWhole                          ? shown.size() - (shown.find_last_not_of('\0') + 1)
                            : shown.ends_with('\0') && !isCut ? 1
                                                              : 0);
        appendQuoted(shown, m_text);
        m_text += isCut ? "…" : "";
        m_budget -= std::min<std::uint64_t>(m_budget, m_detail == Detail::Summary ? 1 : shown.size());
        return;
    }
    const auto count = shownOf(bytes.size() / element.size);
    std::uint64_t index = 0;
    m_text += '{';
    for (; index < count && m_budget > 0; ++index) {
        m_text += index > 0 ? ", " : "";
        if (!isByte(element)) {
            appendFlat(element, bytes.substr(index * element.size));
            continue;
        }
        appendNumber(element.number, static_cast<std::uint8_t>(bytes[index]), m_radix, m_text);
        --m_budget;
    }
    m_text += index == length ? "}" : index > 0 ? ", …}" : "…}";
}

Status Printer::appendText(const TermRef& data, std::uint64_t length, bool endsAtZero) {
    WG_TRY(start, m_evaluator.evaluate(data));
    const auto limit = std::min(length, m_detail == Detail::Whole ? largestValue : usualElements);
    std::string bytes;
    while (bytes.size() < limit) {
        // A string may end just before memory that cannot be read, so it is read in small aligned pieces.
        const auto address = start.bits + bytes.size();
        WG_TRY(piece, m_evaluator.thread().bytesAt({address, start.space}, endsAtZero ? 8 - address % 8 : limit));
        bytes += piece.substr(0, endsAtZero ? piece.find('\0') : piece.size());
        if (endsAtZero && contains(piece, {"\0", 1}))
            length = bytes.size();
        if (bytes.size() >= length)
            break;
    }
    appendQuoted(bytes, m_text);
    m_text += bytes.size() < length ? "…" : "";
    return Done{};
}

Status Printer::appendPointer(const Object& object) {
    const auto pointer = m_temporaries.read(object);
    WG_TRY(address, m_evaluator.numberOf(pointer));
    m_text += toHex(address);
    if (address == 0 || !object.type->target->isCharacter())
        return Done{};
    const auto before = m_text.size();
    m_text += ' ';
    auto status = appendText(pointer, largestValue, true);
    if (status || !concernsOneValue(status.error()))
        return status;
    m_text.resize(before);
    return Done{};
}

Status Printer::appendElements(const Sequence& sequence, std::uint64_t length, int depth) {
    const auto& element = *sequence.element;
    const bool isWhole = m_detail == Detail::Whole;
    if (isWhole && length > largestValue / std::max<std::uint64_t>(element.size, 1))
        return badInput("The value has more than 64 MiB. Read a part of it, as in x,1000.");
    if (sequence.data && length > 0 && !Temporaries::holds(sequence.data) && (isWhole || element.size <= smallObject) &&
        isFlat(sequence.element)) {
        WG_TRY(start, m_evaluator.evaluate(sequence.data));
        const auto count = element.isCharacter() && !isWhole ? std::min(length, usualElements)
                                                             : std::max<std::uint64_t>(shownOf(length), 1);
        auto& thread = m_evaluator.thread();
        const auto bytes = thread.bytesAt(start, count * element.size);
        // The reason stands for all the elements, so it must also be true of those that are not shown.
        if (!bytes && count < length && thread.isRecorded())
            WG_CHECK(thread.bytesAt(start, length * element.size));
        WG_CHECK(bytes);
        appendFlatElements(element, *bytes, length);
        return Done{};
    }
    m_text += '{';
    const auto count = shownOf(length);
    std::uint64_t index = 0;
    for (bool isReachable = true; isReachable && index < count && m_budget > 0; ++index) {
        m_text += index > 0 ? ", " : "";
        const auto original = sequence.at(constant(sizeNumber, index));
        const auto each = settled(original);
        isReachable = static_cast<bool>(each);
        const auto key = each && sequence.isMap ? memberAt(*each, {"first"}, m_temporaries) : std::nullopt;
        const auto mapped = key ? memberAt(*each, {"second"}, m_temporaries) : std::nullopt;
        if (mapped) {
            m_text += '[';
            WG_CHECK(appendPart(*key, depth + 1));
            m_text += "] = ";
        }
        WG_CHECK(appendPart(mapped ? *mapped : each ? *each : original, depth + 1));
    }
    m_text += index == length ? "}" : index > 0 ? ", …}" : "…}";
    return Done{};
}

Status Printer::appendSequence(const Sequence& sequence, int depth) {
    WG_TRY(length, m_evaluator.numberOf(sequence.length));
    if (sequence.isText)
        return appendText(sequence.data, length, false);
    if (m_detail == Detail::Summary && depth == 0 && !sequence.hasFixedLength)
        m_text += concat("size ", length, " ");
    return appendElements(sequence, length, depth);
}

Status Printer::appendHolder(const Holder& holder, int depth) {
    if (holder.kind != Holder::Kind::Pointer) {
        WG_TRY(hasValue, holder.hasValue ? m_evaluator.numberOf(holder.hasValue) : std::uint64_t{1});
        m_text += hasValue != 0 ? "" : "nullopt";
        return hasValue != 0 ? append(holder.content, depth) : Done{};
    }
    const auto pointer = m_temporaries.read(holder.content);
    WG_TRY(address, m_evaluator.numberOf(pointer));
    m_text += address == 0 ? "nullptr" : toHex(address);
    const auto target = completed(holder.content.type->target);
    if (address == 0 || target->size == 0 || depth > 1)
        return Done{};
    m_text += ' ';
    return appendPart(objectAt(target, pointer), depth + 2);
}

Status Printer::appendTensor(const Tensor& tensor) {
    WG_TRY(isDefined, m_evaluator.numberOf(tensor.isDefined));
    if (isDefined == 0) {
        m_text += "undefined";
        return Done{};
    }
    WG_TRY(number, m_evaluator.numberOf(tensor.scalarType));
    WG_TRY(device, m_evaluator.numberOf(tensor.deviceType));
    WG_TRY(index, m_evaluator.numberOf(tensor.deviceIndex));
    WG_TRY(sizes, Printer(m_evaluator, m_temporaries, Radix::Default).print(tensor.sizes, Detail::Usual));
    const auto type = scalarTypeNumbered(number);
    m_text += concat(type ? std::string(type->name) : concat("dtype ", number), " ",
                     replaceAll(replaceAll(sizes.markedText(), "{", "["), "}", "]"), " on ",
                     device == 0   ? "cpu"
                     : device == 1 ? concat("cuda:", index)
                                   : concat("device type ", device));
    return Done{};
}

Status Printer::appendRecord(const Object& object, int depth) {
    const auto& type = *object.type;
    const auto tuple = tupleIn(object, m_temporaries);
    if (!Temporaries::holds(object.address) &&
        (type.size <= smallObject || (m_detail == Detail::Whole && type.size <= largestValue)) && isFlat(object.type)) {
        WG_TRY(start, m_evaluator.evaluate(object.address));
        WG_TRY(bytes, m_evaluator.thread().bytesAt(start, type.size));
        appendFlat(type, bytes);
        return Done{};
    }
    const auto& members = membersIn(type);
    m_text += '{';
    for (std::size_t index = 0; index < (tuple ? tuple->size() : members.size()); ++index) {
        m_text += index > 0 ? ", " : "";
        if (m_budget == 0) {
            m_text += "…";
            break;
        }
        m_text += tuple ? "" : members[index].name + " = ";
        WG_CHECK(appendPart(tuple ? (*tuple)[index] : m_temporaries.member(object, members[index]), depth + 1));
    }
    m_text += '}';
    return Done{};
}

/// Writes a member or an element. If that cannot be read, the reason stands in its place.
Status Printer::appendPart(const Object& object, int depth) {
    const auto before = m_text.size();
    auto status = append(object, depth);
    m_budget -= m_budget > 0 && (!status || !isFlat(object.type)) ? 1 : 0;
    if (status || !concernsOneValue(status.error()))
        return status;
    m_text.resize(before);
    m_text += valueFor(status.error()).markedText();
    return Done{};
}

Status Printer::append(const Object& object, int depth) {
    const auto& type = *object.type;
    if (type.kind == Type::Kind::Pointer)
        return appendPointer(object);
    if (type.isScalar()) {
        WG_TRY(bits, m_evaluator.numberOf(m_temporaries.read(object)));
        m_budget -= m_budget > 0 ? 1 : 0;
        appendScalar(type, bits, m_radix, m_text);
        return Done{};
    }
    if (!object.address && object.value)
        WG_CHECK(m_evaluator.evaluate(object.value));
    if (!object.address || (type.kind != Type::Kind::Array && type.kind != Type::Kind::Record))
        return badInput(concat("The debug information does not say how to read ", spellingOf(type), "."));
    WG_TRY(here, settled(object));
    if (depth > deepestValue) {
        m_text += "{…}";
        return Done{};
    }
    if (type.kind == Type::Kind::Array && type.count == 0 && !object.length)
        return appendPointer(valueObject(pointerTo(type.target), here.address));
    if (const auto sequence = elementsOf(here, m_temporaries))
        return appendSequence(*sequence, depth);
    if (const auto holder = holderIn(here, m_temporaries))
        return appendHolder(*holder, depth);
    const auto tensor = tensorIn(here, m_temporaries);
    return tensor ? appendTensor(*tensor) : appendRecord(here, depth);
}

} // namespace warpglass::expr
