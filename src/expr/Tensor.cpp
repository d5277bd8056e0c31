#include "expr/Tensor.h"

#include "base/Text.h"

namespace warpglass::expr {
namespace {

using ScalarKind = NumberType::Kind;

const std::map<std::uint64_t, ScalarType> scalarTypes{{0, {"uint8", {byteNumber}}},
                                                      {1, {"int8", {{ScalarKind::Signed, 1}}}},
                                                      {2, {"int16", {{ScalarKind::Signed, 2}}}},
                                                      {3, {"int32", {intNumber}}},
                                                      {4, {"int64", {longNumber}}},
                                                      {5, {"float16", {halfNumber}}},
                                                      {6, {"float32", {floatNumber}}},
                                                      {7, {"float64", {doubleNumber}}},
                                                      {8, {"complex32", {halfNumber, 2}}},
                                                      {9, {"complex64", {floatNumber, 2}}},
                                                      {10, {"complex128", {doubleNumber, 2}}},
                                                      {11, {"bool", {boolNumber}}},
                                                      {15, {"bfloat16", {bfloatNumber}}},
                                                      {23, {"float8_e5m2", {{ScalarKind::E5M2, 1}}}},
                                                      {24, {"float8_e4m3fn", {{ScalarKind::E4M3, 1}}}},
                                                      {25, {"float8_e5m2fnuz", {{ScalarKind::E5M2Fnuz, 1}}}},
                                                      {26, {"float8_e4m3fnuz", {{ScalarKind::E4M3Fnuz, 1}}}},
                                                      {27, {"uint16", {{ScalarKind::Unsigned, 2}}}},
                                                      {28, {"uint32", {unsignedNumber}}},
                                                      {29, {"uint64", {sizeNumber}}}};

/// The offset of the storage in `c10::TensorImpl`, and that of the data pointer in `c10::StorageImpl`.
constexpr std::uint64_t storageOffset = 16;
constexpr std::uint64_t dataOffset = 16;

/// Where the shape begins in `c10::TensorImpl`. Later releases keep one word less before it.
constexpr std::uint64_t earlierShapeOffset = 64;
constexpr std::uint64_t laterShapeOffset = 56;

/// The offsets from the beginning of the shape.
enum ShapeField : std::uint64_t {
    Rank = 0,
    Extents = 8,
    FirstElement = 88,
    ElementCount = 96,
    ElementKind = 104,
    DeviceType = 106,
    DeviceIndex = 107,
    HasDevice = 108,
};

/// Up to this many sizes and strides lie in the tensor itself.
constexpr std::uint64_t inlineRank = 5;
constexpr std::uint64_t highestRank = 16;

/// The fields of a tensor whose shape is taken to begin at an address.
struct ShapeFields {
    const Temporaries& temporaries;
    TextRange range;
    TermRef start;

    TermRef load(const TermRef& base, std::uint64_t offset, const NumberType& type = sizeNumber) const {
        return temporaries.load(operate(Op::Add, base, offset), type, range);
    }

    TermRef field(ShapeField offset, const NumberType& type = sizeNumber) const { return load(start, offset, type); }
    TermRef isInline() const { return operate(Op::LessOrEqual, field(Rank), inlineRank); }
    TermRef hasDevice() const { return operate(Op::Equal, convert(field(HasDevice, byteNumber), sizeNumber), 1); }
    TermRef sizes() const { return choose(isInline(), operate(Op::Add, start, Extents), field(Extents)); }

    TermRef strides() const {
        const auto before = choose(isInline(), constant(sizeNumber, inlineRank), field(Rank));
        return operate(Op::Add, sizes(), operate(Op::Multiply, before, 8));
    }

    /// The count of elements is kept apart from the sizes. That they agree shows that the layout is the expected one.
    TermRef isSound() const {
        const auto rank = field(Rank);
        const auto first = sizes();
        auto product = constant(sizeNumber, 1);
        for (std::uint64_t axis = 0; axis < highestRank; ++axis) {
            const auto size =
                choose(operate(Op::LessOrEqual, rank, axis), constant(sizeNumber, 1), load(first, 8 * axis));
            product = operate(Op::Multiply, product, size);
        }
        return both(hasDevice(), both(operate(Op::LessOrEqual, rank, highestRank),
                                      operate(Op::Equal, product, field(ElementCount))));
    }
};

} // namespace

std::optional<Tensor> tensorIn(const Object& object, const Temporaries& temporaries) {
    if (!object.address || !isAnyOf(object.type->name, {"at::Tensor", "at::TensorBase"}))
        return std::nullopt;
    const auto impl = temporaries.load(object.address, sizeNumber, object.range);
    const ShapeFields later{temporaries, object.range, operate(Op::Add, impl, laterShapeOffset)};
    // An undefined tensor has no device, and one dimension. Earlier releases have a pointer in the place of that rank.
    const auto isLater = choose(later.hasDevice(), later.isSound(), operate(Op::Equal, later.field(Rank), 1));
    const ShapeFields shape{temporaries, object.range,
                            choose(isLater, later.start, operate(Op::Add, impl, earlierShapeOffset))};
    const auto isSound = both(convert(impl, boolNumber), shape.isSound());
    const auto checked = [&](const TermRef& term) {
        return choose(isSound, term,
                      failing(term->type, "The tensor is not constructed, or this PyTorch lays it out in another way.",
                              object.range));
    };
    const auto axes = [&](const TermRef& address) {
        return Object{.type = arrayOf(numberType(longNumber), 0),
                      .address = checked(address),
                      .length = checked(shape.field(Rank))};
    };
    const auto scalarType = shape.field(ElementKind, unsignedOfSize(2));
    auto elementSize = failing(sizeNumber, "The type of the tensor's elements is not known.", object.range);
    for (const auto& [number, type] : scalarTypes)
        elementSize = choose(operate(Op::Equal, convert(scalarType, sizeNumber), number),
                             constant(sizeNumber, type.element.size()), elementSize);
    const auto data = operate(Op::Add, shape.load(shape.load(impl, storageOffset), dataOffset),
                              operate(Op::Multiply, shape.field(FirstElement), elementSize));
    return Tensor{both(convert(impl, boolNumber), convert(shape.field(HasDevice, byteNumber), boolNumber)),
                  axes(shape.sizes()),
                  axes(shape.strides()),
                  checked(shape.field(ElementCount, longNumber)),
                  checked(scalarType),
                  checked(shape.field(DeviceType, byteNumber)),
                  checked(shape.field(DeviceIndex, {ScalarKind::Signed, 1})),
                  checked(data)};
}

std::optional<ScalarType> scalarTypeNumbered(std::uint64_t number) {
    const auto found = scalarTypes.find(number);
    return found == scalarTypes.end() ? std::nullopt : std::optional(found->second);
}

} // namespace warpglass::expr
