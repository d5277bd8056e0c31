#include "symbols/TypeReader.h"

#include "base/Text.h"

#include <algorithm>
#include <bit>

namespace warpglass::symbols {
namespace {

using expr::Type;
using expr::TypeRef;

TypeRef kept(Type type) {
    return std::make_shared<const Type>(std::move(type));
}

TypeRef opaque(std::string name, std::uint64_t size) {
    return kept({.kind = Type::Kind::Opaque, .size = size, .name = std::move(name)});
}

TypeRef basicType(const DebugInfo& info, EntryId entry, std::uint64_t size) {
    enum Encoding : std::uint64_t { Bool = 2, Float = 4, Signed, SignedChar, Unsigned, UnsignedChar, Unicode = 16 };
    using Kind = NumberType::Kind;
    static const std::map<std::uint64_t, Kind> kinds{{Bool, Kind::Bool},         {Float, Kind::Float},
                                                     {Signed, Kind::Signed},     {SignedChar, Kind::Signed},
                                                     {Unsigned, Kind::Unsigned}, {UnsignedChar, Kind::Unsigned},
                                                     {Unicode, Kind::Unsigned}};
    // GCC writes "long unsigned int" for what users call "unsigned long".
    std::string name(info.text(entry, Attribute::Name));
    if (contains(name, "long") || contains(name, "short"))
        name = concat(contains(name, "unsigned") ? "unsigned " : "",
                      replaceAll(replaceAll(replaceAll(name, "unsigned ", ""), " unsigned", ""), " int", ""));
    const auto kind = kinds.find(info.number(entry, Attribute::Encoding).value_or(0));
    if (kind == kinds.end() || size > 8 || !std::has_single_bit(size) || (kind->second == Kind::Float && size == 1) ||
        (kind->second == Kind::Bool && size != 1))
        return opaque(name, size);
    return expr::numberType({name == "__bf16" && size == 2 ? Kind::BFloat : kind->second, static_cast<unsigned>(size)},
                            name);
}

/// nvcc does not record the underlying type, so its signedness is inferred from the enumerators.
NumberType numberOfEnumeration(const DebugInfo& info, EntryId entry, unsigned size) {
    if (const auto underlying = info.typeOf(entry); underlying->isInteger() && underlying->size == size)
        return underlying->number;
    const auto largest = static_cast<std::int64_t>((std::uint64_t{1} << (8 * size - 1)) - 1);
    const bool needsTopBit = std::ranges::any_of(info.childrenOf(entry), [&](EntryId each) {
        return static_cast<std::int64_t>(info.number(each, Attribute::Constant).value_or(0)) > largest;
    });
    return {needsTopBit ? NumberType::Kind::Unsigned : NumberType::Kind::Signed, size};
}

TypeRef arrayType(const DebugInfo& info, EntryId entry) {
    auto type = expr::completed(info.typeOf(entry));
    const auto extents = info.childrenOf(entry);
    for (auto each = extents.rbegin(); each != extents.rend() && each - extents.rbegin() < 32; ++each) {
        const auto last = info.number(*each, Attribute::UpperBound);
        const auto count = info.number(*each, Attribute::Count).value_or(last ? *last + 1 : 0);
        type = expr::arrayOf(type, count >> 48U != 0 ||
                                           type->size > (std::uint64_t{1} << 48U) / std::max<std::uint64_t>(count, 1)
                                       ? 0
                                       : count);
    }
    return type;
}

TypeRef classType(const DebugInfo& info, EntryId entry, std::uint64_t size, std::function<const expr::Body&()> body) {
    auto name = info.qualifiedName(entry);
    if (const auto number = expr::numberWrappedBy(name, size))
        return expr::numberType(*number, name);
    if (info.number(entry, Attribute::Declaration)) {
        return kept(
            {.kind = Type::Kind::Opaque, .name = name, .define = [&info, name] { return info.findType("::" + name); }});
    }
    // GCC gives a lambda no name, and names its captures with two underscores in front.
    const auto isCallOperator = [&](EntryId each) {
        return info.text(each, Attribute::Name).starts_with("operator()");
    };
    const bool isClosure = name.empty() ? std::ranges::any_of(info.childrenOf(entry), isCallOperator)
                                        : startsWithAny(expr::simpleName(name), {"{lambda", "<lambda"});
    const bool isCopyAsBase = info.text(entry, Attribute::Name).starts_with("__SO__");
    return kept(
        {.kind = Type::Kind::Record,
         .size = size,
         .name = isClosure ? concat("lambda at line ", info.number(entry, Attribute::Line).value_or(0)) : name,
         .isClosure = isClosure,
         .alignment = info.number(entry, Attribute::Alignment).value_or(0),
         .own = std::move(body),
         .definition = isCopyAsBase ? std::nullopt : std::optional(expr::Definition{info.unitOf(entry), entry})});
}

TypeRef withAlias(const DebugInfo& info, EntryId entry) {
    // A name that only a library's own templates use tells less than the type that it stands for.
    const auto name = info.text(entry, Attribute::Name);
    auto type = *info.typeOf(entry);
    if (isAnyOf(name, {"type", "value_type"}) || (contains(name, "<") && (type.isScalar() || name.starts_with("__"))))
        return info.typeOf(entry);
    type.alias = info.qualifiedName(entry);
    type.isConst = false;
    type.alignment = info.number(entry, Attribute::Alignment).value_or(type.alignment);
    return kept(std::move(type));
}

/// Sets the place of a bit-field, as a load of its own type that is aligned to its size. Returns false if none holds
/// it.
bool placeBits(const DebugInfo& info, EntryId entry, std::uint64_t width, expr::Field& field) {
    const auto unit = 8 * field.type->size;
    if (!field.type->isInteger() || width == 0 || width > unit)
        return false;
    const auto fromTop = info.number(entry, Attribute::BitOffset).value_or(0);
    const auto first = info.number(entry, Attribute::DataBitOffset).value_or(8 * field.offset + unit - fromTop - width);
    field.offset = first % unit + width <= unit ? first / unit * field.type->size : first / 8;
    field.bits = expr::BitField{first - 8 * field.offset, width};
    return field.bits->shift + width <= unit;
}

expr::Field readField(const DebugInfo& info, EntryId entry, const Type& owner, bool isInUnion) {
    const auto name = info.text(entry, Attribute::Name);
    const auto offset = info.number(entry, Attribute::MemberOffset);
    expr::Field field{std::string(name), expr::completed(info.typeOf(entry)), offset.value_or(0)};
    field.isBase = info.tagOf(entry) == Tag::Inheritance || startsWithAny(name, {"__b_", "__v_"});
    field.isVtablePointer = name == "__vptr" || name.starts_with("_vptr");
    if (field.isBase)
        field.name.clear();
    else if (owner.isClosure && name.starts_with("__"))
        field.name.erase(0, 2);
    // The offset of a virtual base is a DWARF expression.
    const auto width = info.number(entry, Attribute::BitSize);
    if (width ? !placeBits(info, entry, *width, field) : !offset && !isInUnion) {
        field.type = opaque(spellingOf(*field.type), 0);
        field.bits.reset();
    }
    return field;
}

} // namespace

expr::TypeRef readType(const DebugInfo& info, EntryId entry, std::function<const expr::Body&()> body) {
    const auto size = info.number(entry, Attribute::ByteSize).value_or(0);
    switch (info.tagOf(entry)) {
    case Tag::Basic:
        return basicType(info, entry, size);
    case Tag::Enumeration:
        if (size > 8 || !std::has_single_bit(size))
            return opaque(info.qualifiedName(entry), size);
        return kept({.kind = Type::Kind::Enumeration,
                     .size = size,
                     .name = info.qualifiedName(entry),
                     .number = numberOfEnumeration(info, entry, static_cast<unsigned>(size)),
                     .own = std::move(body)});
    case Tag::Pointer:
        return expr::pointerTo(info.typeOf(entry));
    case Tag::Reference:
    case Tag::RvalueReference:
        return expr::referenceTo(expr::completed(info.typeOf(entry)));
    case Tag::Array:
        return arrayType(info, entry);
    case Tag::Class:
    case Tag::Structure:
    case Tag::Union:
        return classType(info, entry, size, std::move(body));
    case Tag::Typedef:
        return withAlias(info, entry);
    case Tag::Const:
        return expr::asConst(info.typeOf(entry));
    case Tag::Volatile:
    case Tag::Restrict:
        return info.typeOf(entry);
    case Tag::FunctionType:
        return kept({.name = "function"});
    case Tag::Unspecified:
        return expr::voidType();
    default:
        return opaque("unknown type", size);
    }
}

expr::Body readBody(const DebugInfo& info, EntryId entry) {
    expr::Body body;
    const auto owner = info.typeAt(entry);
    for (const auto child : info.childrenOf(entry)) {
        const auto tag = info.tagOf(child);
        if (tag == Tag::Enumerator) {
            // The name that the user would write has the enumeration's only if that is scoped, and nvcc's shows which.
            const auto name = info.text(child, Attribute::Name);
            auto written = name.starts_with("_Z") ? info.qualifiedName(child) : std::string(name);
            if (info.number(entry, Attribute::IsScoped))
                written = concat(info.qualifiedName(entry), "::", name);
            body.enumerators.push_back({std::move(written), info.number(child, Attribute::Constant).value_or(0)});
        } else if (tag == Tag::TemplateType) {
            body.typeArguments.push_back(info.typeOf(child));
        } else if ((tag == Tag::Member || tag == Tag::Inheritance) && !info.number(child, Attribute::Declaration)) {
            auto field = readField(info, child, *owner, info.tagOf(entry) == Tag::Union);
            // nvcc gives an empty class, and the end of a base class, members that only take up room.
            if (!startsWithAny(field.name, {"__dummy", "__nv_no_debug_dummy"}))
                body.fields.push_back(std::move(field));
        }
    }
    return body;
}

} // namespace warpglass::symbols
