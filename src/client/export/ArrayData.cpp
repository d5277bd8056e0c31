#include "client/export/ArrayData.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::client {
namespace {

Status takeTypedShape(ArrayShape& shape, std::string text) {
    text = replaceAll(replaceAll(replaceAll(lowerCase(text), "×", "x"), "*", "x"), ",", "x");
    const auto parts = split(text, 'x');
    const auto rows = parts.size() == 2 ? parseNumber<std::uint32_t>(trim(parts.front())) : 1;
    const auto columns = parseNumber<std::uint32_t>(trim(parts.back()));
    if (parts.size() > 2 || !rows || !columns || *rows == 0 || *columns == 0)
        return badInput("The shape is a length, such as 1000, or rows by columns, such as 32x48.");
    shape.rows = *rows;
    shape.columns = *columns;
    return Done{};
}

} // namespace

Result<ArrayShape> shapeOf(const MemoryPlace& place, const ArrayChoices& choices) {
    constexpr std::uint64_t guessedLength = 256;
    const auto own = parseElementType(place.type);
    if (!own && !choices.type)
        return badInput(
            concat(place.type.empty() ? "Its elements have no type" : concat("Its elements are of ", place.type),
                   ". Choose a type to see them as."));
    ArrayShape shape{choices.type ? *choices.type : *own};
    if (!trim(choices.shape).empty()) {
        WG_CHECK(takeTypedShape(shape, choices.shape));
    } else if (own && !place.extents.empty()) {
        shape.columns = std::max<std::uint64_t>(place.extents.back() * own->size() / shape.type.size(), 1);
        for (std::size_t axis = 0; axis + 1 < place.extents.size(); ++axis)
            shape.rows *= place.extents[axis];
    } else {
        shape.columns = guessedLength;
        shape.isGuessed = true;
    }
    const auto rowSize = shape.columns * shape.type.size();
    const auto pitch =
        trim(choices.pitch).empty() ? std::optional(rowSize) : parseNumber<std::uint64_t>(trim(choices.pitch));
    if (!pitch || *pitch < rowSize)
        return badInput(concat("The pitch is the bytes from one row to the next, and so at least ", rowSize, "."));
    shape.pitch = *pitch;
    if (std::max({shape.rows, shape.columns, shape.pitch}) > MemoryRequest::largest ||
        shape.bytesSpanned() > MemoryRequest::largest)
        return badInput("That is over 1 GiB. Give a smaller shape, and add to the pointer to see a later part.");
    return shape;
}

ArrayData::ArrayData(const ArrayShape& wanted, MemoryBlock block) : shape(wanted), bytes(std::move(block.bytes)) {
    const auto size = shape.type.size();
    const auto rowSize = shape.columns * size;
    for (const auto& gap : block.gaps) {
        present.resize(shape.count(), 1);
        for (auto row = gap.start / shape.pitch; row < shape.rows && row * shape.pitch < gap.start + gap.size; ++row) {
            const auto start = row * shape.pitch;
            const auto end = std::min(shape.columns, (gap.start + gap.size - start + size - 1) / size);
            const auto first = std::min(end, (std::max(gap.start, start) - start) / size);
            present.replace(row * shape.columns + first, end - first, end - first, '\0');
        }
    }
    for (std::uint64_t row = 1; row < shape.rows && shape.pitch != rowSize; ++row)
        std::memmove(&bytes[row * rowSize], &bytes[row * shape.pitch], rowSize);
    bytes.resize(shape.rows * rowSize);
}

NumberColumn ArrayData::component(unsigned index) const {
    return {shape.type.number, std::string_view(bytes).substr(std::size_t{index} * shape.type.number.size),
            shape.type.size(), present};
}

std::string ArrayData::subscriptOf(std::uint64_t index) const {
    return concat(shape.rows > 1 ? concat("[", index / shape.columns, "]") : "", "[", index % shape.columns, "]");
}

} // namespace warpglass::client
