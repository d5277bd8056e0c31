#include "engines/cudagdb/LargeArrays.h"

#include "base/Text.h"
#include "engines/cudagdb/ValueLayout.h"
#include "inspect/MemoryReader.h"
#include "model/Expression.h"

namespace warpglass::cudagdb {
namespace {

constexpr std::uint64_t smallestLargeArray = std::uint64_t{64} << 10U;
/// cuda-gdb is given the same limit for whole values, and its refusal names it.
constexpr std::uint64_t largestArray = std::uint64_t{64} << 20U;

Error leftToCudaGdb() {
    return badInput("The value is not a large array of plain numbers.");
}

/// Returns an expression for the first element at the place.
std::string firstElementAt(const MemoryPlace& place) {
    return concat("*", asOperand(place.pointer));
}

/// Returns a layout that has only the element size and the extents.
Result<ValueLayout> outlineAt(const ArraySource& source, const MemoryPlace& place) {
    // cuda-gdb refuses an operand of sizeof that takes the address of a member's element.
    const auto pointer = asOperand(source.device.rewritten(place.pointer));
    WG_TRY(size,
           source.reader.memory().numberOf(concat("(unsigned long)(", pointer, " + 1) - (unsigned long)", pointer)));
    return ValueLayout{.size = size, .extents = place.extents};
}

/// Finds how the elements at a place are laid out and nested. `depth` counts the enclosing structs.
Result<ValueLayout> layoutAt(const ArraySource& source, const MemoryPlace& place, int depth = 0) {
    constexpr int deepestStruct = 4;
    const auto element = firstElementAt(place);
    WG_TRY(layout, outlineAt(source, place));
    const auto size = layout.size;
    if (const auto type = parseElementType(place.type); type && type->components == 1) {
        layout.number = type->number;
        return !contains(place.type, "*") && type->size() == size && layout.isPrintable() ? Result(layout)
                                                                                          : leftToCudaGdb();
    }
    WG_TRY(described, source.reader.variables().describe({element}));
    if (described[0].shape == VariableShape::Array && depth < deepestStruct) {
        // The element is an array under a typedef. A vector has that shape too, but its elements lie elsewhere.
        WG_TRY(inner, source.places.find(concat("&", asOperand(element), "[0]"), place.space));
        inner.extents.insert(inner.extents.begin(), described[0].children);
        inner.extents.insert(inner.extents.begin(), place.extents.begin(), place.extents.end());
        WG_TRY(opened, inner.address == place.address ? layoutAt(source, inner, depth + 1) : leftToCudaGdb());
        return opened.totalSize() == layout.totalSize() ? Result(std::move(opened)) : leftToCudaGdb();
    }
    if (described[0].shape != VariableShape::Struct || depth == deepestStruct)
        return leftToCudaGdb();
    WG_TRY(isIrregular, source.places.hasBitFieldsOrBases(element));
    if (isIrregular)
        return leftToCudaGdb();
    WG_TRY(members, source.reader.variables().children({element}));
    for (const auto& member : members) {
        WG_TRY(where, source.places.find("&" + asOperand(member.expression), place.space));
        WG_TRY(inner, layoutAt(source, where, depth + 1));
        inner.name = member.name;
        inner.offset = where.address - place.address;
        // The members of a union overlap, and a static member lies elsewhere.
        const auto free = layout.members.empty() ? 0 : layout.members.back().offset + layout.members.back().totalSize();
        if (inner.offset < free || inner.offset > size || inner.totalSize() > size - inner.offset)
            return leftToCudaGdb();
        layout.members.push_back(std::move(inner));
    }
    return layout.members.empty() ? leftToCudaGdb() : Result(std::move(layout));
}

/// Whether we print an element as cuda-gdb does, which another radix or a pretty printer would change.
Result<bool> printsAlike(const ArraySource& source, const MemoryPlace& place, ValueLayout layout,
                         std::string_view bytes) {
    const bool isText = layout.isText();
    layout.extents.erase(layout.extents.begin(), layout.extents.begin() + std::ssize(place.extents));
    const bool isComparable = !isText && layout.totalSize() < smallestLargeArray;
    WG_TRY(theirs, source.reader.variables().evaluate(isComparable ? firstElementAt(place) : "10"));
    return theirs.wasRead() && theirs.text == (isComparable ? printValue(layout, bytes) : "10");
}

} // namespace

Result<Value> printLargeArray(const ArraySource& source, const std::string& expression, Supervisor& supervisor) {
    WG_TRY(described, source.reader.variables().describe({expression}));
    const auto shape = described[0].shape;
    if ((shape != VariableShape::Array && shape != VariableShape::Struct) || !described[0].value.wasRead())
        return leftToCudaGdb();
    WG_TRY(place, source.places.find(expression, std::nullopt));
    WG_TRY(outline, outlineAt(source, place));
    const auto size = outline.totalSize();
    if (described[0].children == 0 || size < smallestLargeArray || size > largestArray)
        return leftToCudaGdb();
    // A struct, such as a std::array, counts as an array of one at its place.
    if (shape == VariableShape::Struct)
        place.extents.clear();
    WG_TRY(layout, layoutAt(source, place));

    std::string bytes;
    WG_TRY(read, inspect::readMemory(source.reader, {.expression = expression, .size = size}, supervisor,
                                     [&](const std::string& piece) { bytes += piece; }));
    WG_TRY(isAlike, read.place && read.gaps.empty() ? printsAlike(source, place, layout, bytes) : false);
    return isAlike ? Result(Value{ValueState::Read, printValue(layout, bytes)}) : leftToCudaGdb();
}

} // namespace warpglass::cudagdb
