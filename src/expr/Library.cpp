#include "expr/Library.h"

#include "base/Text.h"
#include "expr/Tensor.h"

#include <algorithm>

namespace warpglass::expr {
namespace {

constexpr std::uint64_t mostElements = std::uint64_t{1} << 40U;

std::uint64_t alignmentOf(const Type& type, int depth = 0) {
    auto alignment = std::max<std::uint64_t>(type.alignment, 1);
    if (type.kind == Type::Kind::Array)
        return std::max(alignment, alignmentOf(*type.target, depth));
    if (type.kind != Type::Kind::Record)
        return std::max(alignment, std::min<std::uint64_t>(type.size, 16));
    for (const auto& field : type.body().fields)
        alignment = depth < 8 ? std::max(alignment, alignmentOf(*field.type, depth + 1)) : alignment;
    return alignment;
}

TermRef atMost(const TermRef& first, const TermRef& second) {
    return operate(Op::LessOrEqual, first, second);
}

/// Reads one kind of container. Each function returns nothing if the object lacks the members that it expects.
class SequenceReader {
public:
    SequenceReader(const Object& object, const Temporaries& temporaries)
        : m_object(object), m_temporaries(temporaries) {}

    std::optional<Sequence> vector() const {
        const auto start = part({"_M_impl", "_M_start"});
        const auto end = number({"_M_impl", "_M_finish"});
        const auto limit = number({"_M_impl", "_M_end_of_storage"});
        if (!start || !limit || !end)
            return start && limit ? bits(limit) : std::nullopt;
        const auto data = m_temporaries.read(*start);
        const auto size = std::max<std::uint64_t>(completed(start->type->target)->size, 1);
        const auto bytes = operate(Op::Subtract, end, data);
        const auto isWhole = operate(Op::Equal, operate(Op::Remainder, bytes, size), std::uint64_t{0});
        return contiguous(start, operate(Op::Divide, bytes, size),
                          both(isWhole, both(atMost(data, end), atMost(end, limit))));
    }

    std::optional<Sequence> thrustVector() const {
        // A device vector wraps its pointer in one more iterator.
        const auto wrapped = part({"m_storage", "m_begin", "m_iterator", "m_iterator"});
        const auto length = number({"m_size"});
        const auto capacity = number({"m_storage", "m_size"});
        return length && capacity ? contiguous(wrapped ? wrapped : part({"m_storage", "m_begin", "m_iterator"}), length,
                                               atMost(length, capacity))
                                  : std::nullopt;
    }

    std::optional<Sequence> string() const {
        auto start = part({"_M_dataplus", "_M_p"});
        const auto buffer = part({"_M_local_buf"});
        // Clang leaves the class that holds the pointer to the library's own debug information.
        if (const auto holder = part({"_M_dataplus"}); !start && holder && buffer && buffer->type->target)
            start = objectAt(pointerTo(buffer->type->target), holder->address);
        if (!start || !start->type->isScalar())
            return std::nullopt;
        const auto data = m_temporaries.read(*start);
        // Before C++11's ABI, the length and the capacity lie in front of the text.
        const auto before = [&](std::uint64_t bytes) { return word(operate(Op::Add, data, 0 - bytes)); };
        const auto length = buffer ? number({"_M_string_length"}) : before(24);
        const auto allocated = buffer ? number({"_M_allocated_capacity"}) : before(16);
        if (!length || !allocated)
            return std::nullopt;
        const auto capacity = buffer ? choose(operate(Op::Equal, data, buffer->address),
                                              constant(sizeNumber, buffer->type->count - 1), allocated)
                                     : allocated;
        return asText(contiguous(start, length, atMost(length, capacity)));
    }

    std::optional<Sequence> stringView() const { return asText(contiguous(part({"_M_str"}), number({"_M_len"}))); }

    std::optional<Sequence> view() const {
        for (const auto& [data, length] :
             {std::pair("_M_array", "_M_len"), {"__data_", "__size_"}, {"Data", "Length"}}) {
            if (auto found = contiguous(part({data}), number({length})))
                return found;
        }
        const auto& name = m_object.type->name;
        const auto lastArgument = trim(std::string_view(name).substr(name.rfind(',') + 1));
        const auto extent = parseNumber<std::uint32_t>(lastArgument.substr(0, lastArgument.find_first_of("uUlL>")));
        const auto start = part({"_M_ptr"});
        return contiguous(start ? start : part({"__data_"}),
                          extent ? constant(sizeNumber, *extent) : number({"_M_extent", "_M_extent_value"}));
    }

    std::optional<Sequence> array() const {
        auto elements = part({"_M_elems"});
        elements = elements ? elements : part({"__elems_"});
        // The last argument of CUTLASS's array says that its elements are whole bytes.
        elements = !elements && m_object.type->name.ends_with("true>") ? part({"storage"}) : elements;
        if (!elements || elements->type->kind != Type::Kind::Array)
            return std::nullopt;
        auto sequence = contiguous(valueObject(pointerTo(elements->type->target), elements->address),
                                   constant(sizeNumber, elements->type->count));
        if (sequence)
            sequence->hasFixedLength = true;
        return sequence;
    }

    std::optional<Sequence> deque() const {
        const auto start = [&](const char* name) { return number({"_M_impl", "_M_start", name}); };
        const auto end = [&](const char* name) { return number({"_M_impl", "_M_finish", name}); };
        const auto first = part({"_M_impl", "_M_start", "_M_cur"});
        if (!first || !first->type->target || !start("_M_first") || !start("_M_node") || !end("_M_cur") ||
            !end("_M_first") || !end("_M_node"))
            return std::nullopt;
        const auto element = completed(first->type->target);
        const auto size = std::max<std::uint64_t>(element->size, 1);
        const auto perBlock = std::max<std::uint64_t>(512 / size, 1);
        const auto skipped = operate(Op::Divide, operate(Op::Subtract, start("_M_cur"), start("_M_first")), size);
        const auto inLast = operate(Op::Divide, operate(Op::Subtract, end("_M_cur"), end("_M_first")), size);
        const auto blocks = operate(Op::Divide, operate(Op::Subtract, end("_M_node"), start("_M_node")), 8);
        const auto length =
            operate(Op::Subtract, operate(Op::Add, operate(Op::Multiply, blocks, perBlock), inLast), skipped);
        const auto isSound =
            both(convert(start("_M_node"), boolNumber), operate(Op::Less, operate(Op::Max, skipped, inLast), perBlock));
        const auto at = [=, table = start("_M_node")](const TermRef& position) {
            const auto index = operate(Op::Add, position, skipped);
            const auto block =
                word(operate(Op::Add, table, operate(Op::Multiply, operate(Op::Divide, index, perBlock), 8)));
            return objectAt(
                element, operate(Op::Add, block, operate(Op::Multiply, operate(Op::Remainder, index, perBlock), size)));
        };
        return Sequence{element, guarded(length, isSound), nullptr, at};
    }

    std::optional<Sequence> list() const {
        return linked(NodeLayout::List, part({"_M_impl", "_M_node"}), number({"_M_impl", "_M_node", "_M_size"}),
                      argumentOf(m_object, 0));
    }

    std::optional<Sequence> tree() const {
        return linked(NodeLayout::Tree, part({"_M_t", "_M_impl", "_M_header"}),
                      number({"_M_t", "_M_impl", "_M_node_count"}), argumentOf(part({"_M_t"}), 1));
    }

    std::optional<Sequence> hashTable() const {
        return linked(NodeLayout::Hash, part({"_M_h", "_M_before_begin"}), number({"_M_h", "_M_element_count"}),
                      argumentOf(part({"_M_h"}), 1));
    }

    std::optional<Sequence> adaptor() const {
        const auto inner = part({"c"});
        return inner && inner->type->size <= m_object.type->size &&
                       simpleName(inner->type->name) != simpleName(m_object.type->name) &&
                       contains(m_object.type->name, "std::")
                   ? sequenceIn(*inner, m_temporaries)
                   : std::nullopt;
    }

private:
    std::optional<Object> part(std::initializer_list<std::string_view> path) const {
        return memberAt(m_object, path, m_temporaries);
    }

    TermRef number(std::initializer_list<std::string_view> path) const {
        const auto found = part(path);
        return found && found->type->isScalar() ? convert(m_temporaries.read(*found), sizeNumber) : nullptr;
    }

    static TermRef word(const TermRef& address) { return make(Op::Load, sizeNumber, {address}); }

    static TypeRef argumentOf(const std::optional<Object>& object, std::size_t index) {
        return object && index < object->type->body().typeArguments.size() ? object->type->body().typeArguments[index]
                                                                           : nullptr;
    }

    TermRef guarded(const TermRef& length, const TermRef& isSound) const {
        return choose(both(isSound, operate(Op::Less, length, mostElements)), length,
                      failing(sizeNumber, std::string(damagedContainer), m_object.range));
    }

    static std::optional<Sequence> asText(std::optional<Sequence> sequence) {
        if (sequence)
            sequence->isText = sequence->element->size == 1;
        return sequence;
    }

    std::optional<Sequence> contiguous(const std::optional<Object>& start, const TermRef& length,
                                       const TermRef& isSound = constant(boolNumber, 1)) const {
        if (!start || start->type->kind != Type::Kind::Pointer || !length)
            return std::nullopt;
        const auto element = completed(start->type->target);
        const auto data = m_temporaries.read(*start);
        const auto at = [=](const TermRef& position) {
            return objectAt(element, operate(Op::Add, data, operate(Op::Multiply, position, element->size)));
        };
        const auto hasRoom = either(convert(data, boolNumber), opposite(convert(length, boolNumber)));
        return element->size == 0 ? std::nullopt
                                  : std::optional(Sequence{element, guarded(length, both(isSound, hasRoom)), data, at});
    }

    std::optional<Sequence> bits(const TermRef& limit) const {
        const auto data = number({"_M_impl", "_M_start", "_M_p"});
        const auto end = number({"_M_impl", "_M_finish", "_M_p"});
        const auto rest = number({"_M_impl", "_M_finish", "_M_offset"});
        if (!data || !end || !rest)
            return std::nullopt;
        const auto length = operate(Op::Add, operate(Op::Multiply, operate(Op::Subtract, end, data), 8), rest);
        const auto at = [=](const TermRef& position) {
            const auto byte = convert(
                make(Op::Load, byteNumber, {operate(Op::Add, data, operate(Op::Divide, position, 8))}), unsignedNumber);
            const auto bit = convert(operate(Op::And, position, 7), unsignedNumber);
            return valueObject(convert(operate(Op::And, operate(Op::ShiftRight, byte, bit), 1), boolNumber));
        };
        return Sequence{numberType(boolNumber),
                        guarded(length, both(operate(Op::Less, rest, 64), both(atMost(data, end), atMost(end, limit)))),
                        nullptr, at};
    }

    std::optional<Sequence> linked(NodeLayout layout, const std::optional<Object>& header, const TermRef& count,
                                   const TypeRef& element) const {
        if (!header || !count || !element)
            return std::nullopt;
        const auto links = layout == NodeLayout::List ? 16U : layout == NodeLayout::Tree ? 32U : 8U;
        const auto offset = std::max<std::uint64_t>(links, alignmentOf(*element));
        const auto length = guarded(count, constant(boolNumber, 1));
        const auto walk = [=, range = m_object.range](Op op, const TermRef& wanted) {
            return make({.op = op,
                         .type = sizeNumber,
                         .operands = {header->address, length, wanted},
                         .index = static_cast<std::size_t>(layout),
                         .range = range});
        };
        const auto inNode = [=](const TermRef& node) { return objectAt(element, operate(Op::Add, node, offset)); };
        Sequence sequence{element, length, nullptr,
                          [=](const TermRef& position) { return inNode(walk(Op::NthNode, position)); }};
        sequence.isMap = simpleName(m_object.type->name).ends_with("map");
        if (layout != NodeLayout::List) {
            sequence.find = [=](const std::function<TermRef(const Object&)>& test) {
                const auto node = walk(Op::FindNode, test(inNode(make(Op::CurrentNode, sizeNumber, {}))));
                return choose(convert(node, boolNumber), inNode(node).address, node);
            };
        }
        return sequence;
    }

    const Object& m_object;
    const Temporaries& m_temporaries;
};

/// libstdc++ keeps element N of a tuple in a base class `_Head_base<N, …>`.
void collectHeads(const Object& part, const Temporaries& temporaries, std::map<std::size_t, Object>& heads) {
    for (const auto& field : part.type->body().fields) {
        const auto inner = temporaries.member(part, field);
        const auto index = parseNumber<std::size_t>(between(part.type->name, "_Head_base<", ",").value_or(""));
        if (index && simpleName(part.type->name) == "_Head_base")
            heads.emplace(*index, inner);
        else if (field.isBase && isAnyOf(simpleName(field.type->name), {"_Tuple_impl", "_Head_base"}))
            collectHeads(inner, temporaries, heads);
    }
}

std::optional<Holder> pointerHolder(const Object& object, const Temporaries& temporaries) {
    const auto name = simpleName(object.type->name);
    const auto tuple = name == "unique_ptr" ? memberAt(object, {"_M_t", "_M_t"}, temporaries) : std::nullopt;
    const auto parts = tuple ? tupleIn(*tuple, temporaries) : std::nullopt;
    const auto pointer = parts && !parts->empty()
                             ? parts->front()
                             : memberAt(object, {name == "intrusive_ptr" ? "target_" : "_M_ptr"}, temporaries);
    if (!pointer || pointer->type->kind != Type::Kind::Pointer)
        return std::nullopt;
    Holder holder{Holder::Kind::Pointer, *pointer};
    if (const auto counts = memberAt(object, {"_M_refcount", "_M_pi"}, temporaries);
        counts && counts->type->isScalar()) {
        // The count follows the control block's pointer to its virtual functions.
        const auto block = temporaries.read(*counts);
        holder.useCount = choose(convert(block, boolNumber), temporaries.load(operate(Op::Add, block, 8), intNumber),
                                 constant(intNumber, 0));
        if (name == "weak_ptr")
            holder.content = valueObject(pointer->type, choose(convert(holder.useCount, boolNumber),
                                                               temporaries.read(*pointer), constant(sizeNumber, 0)));
    }
    return holder;
}

} // namespace

std::optional<Object> memberAt(Object object, std::initializer_list<std::string_view> path,
                               const Temporaries& temporaries) {
    for (const auto name : path) {
        const auto field = object.address ? findMember(*object.type, name) : std::nullopt;
        if (!field)
            return std::nullopt;
        object = temporaries.member(object, *field);
    }
    return object;
}

std::optional<Sequence> sequenceIn(const Object& object, const Temporaries& temporaries) {
    using Reader = SequenceReader;
    static const std::map<std::string_view, std::optional<Sequence> (Reader::*)() const> readers{
        {"vector", &Reader::vector},
        {"host_vector", &Reader::thrustVector},
        {"device_vector", &Reader::thrustVector},
        {"vector_base", &Reader::thrustVector},
        {"basic_string", &Reader::string},
        {"basic_string_view", &Reader::stringView},
        {"span", &Reader::view},
        {"initializer_list", &Reader::view},
        {"ArrayRef", &Reader::view},
        {"array", &Reader::array},
        {"Array", &Reader::array},
        {"deque", &Reader::deque},
        {"list", &Reader::list},
        {"set", &Reader::tree},
        {"multiset", &Reader::tree},
        {"map", &Reader::tree},
        {"multimap", &Reader::tree},
        {"unordered_set", &Reader::hashTable},
        {"unordered_multiset", &Reader::hashTable},
        {"unordered_map", &Reader::hashTable},
        {"unordered_multimap", &Reader::hashTable},
        {"stack", &Reader::adaptor},
        {"queue", &Reader::adaptor},
        {"priority_queue", &Reader::adaptor}};
    const auto reader =
        object.type->kind == Type::Kind::Record ? readers.find(simpleName(object.type->name)) : readers.end();
    return reader == readers.end() ? std::nullopt : (Reader(object, temporaries).*reader->second)();
}

std::optional<Holder> holderIn(const Object& object, const Temporaries& temporaries) {
    const auto name = object.type->kind == Type::Kind::Record ? simpleName(object.type->name) : "";
    const auto part = [&](std::initializer_list<std::string_view> path) { return memberAt(object, path, temporaries); };
    if (isAnyOf(name, {"unique_ptr", "shared_ptr", "weak_ptr", "intrusive_ptr"}))
        return pointerHolder(object, temporaries);
    if (name == "optional") {
        const auto content = part({"_M_payload", "_M_payload", "_M_value"});
        const auto isEngaged = part({"_M_payload", "_M_engaged"});
        if (content && isEngaged && isEngaged->type->isScalar())
            return Holder{Holder::Kind::Optional, *content, convert(temporaries.read(*isEngaged), boolNumber)};
    }
    if (name != "atomic")
        return std::nullopt;
    for (const auto& content : {part({"_M_i"}), part({"_M_base", "_M_i"}), part({"_M_b", "_M_p"}), part({"_M_fp"})}) {
        if (content)
            return Holder{Holder::Kind::Atomic, *content};
    }
    return std::nullopt;
}

std::optional<std::vector<Object>> tupleIn(const Object& object, const Temporaries& temporaries) {
    std::map<std::size_t, Object> heads;
    if (object.address && simpleName(object.type->name) == "tuple")
        collectHeads(object, temporaries, heads);
    std::vector<Object> elements;
    for (const auto& head : heads)
        elements.push_back(head.second);
    return elements.empty() ? std::nullopt : std::optional(std::move(elements));
}

bool isLibraryType(const TypeRef& type) {
    const auto sample = objectAt(type, constant(sizeNumber, 0));
    const Temporaries none;
    return sequenceIn(sample, none) || holderIn(sample, none) || tupleIn(sample, none) || tensorIn(sample, none);
}

} // namespace warpglass::expr
