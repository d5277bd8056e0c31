#pragma once

#include "client/export/NumberColumn.h"
#include "model/Memory.h"

namespace warpglass::client {

/// What the user has said of an array. The rest is taken from its expression's type.
struct ArrayChoices {
    std::optional<ElementType> type;
    std::string shape; ///< "1000", or rows by columns: "32x48".
    std::string pitch; ///< In bytes, from one row to the next.
};

struct ArrayShape {
    ElementType type;
    std::uint64_t rows = 1;
    std::uint64_t columns = 0;
    std::uint64_t pitch = 0;
    bool isGuessed = false; ///< A pointer does not tell its length.

    bool operator==(const ArrayShape&) const = default;
    std::uint64_t count() const { return rows * columns; }
    std::uint64_t bytesSpanned() const { return (rows - 1) * pitch + columns * type.size(); }
};

Result<ArrayShape> shapeOf(const MemoryPlace& place, const ArrayChoices& choices);

struct ArrayData {
    /// Takes `shape.bytesSpanned()` bytes, and leaves out those between the rows.
    ArrayData(const ArrayShape& wanted, MemoryBlock block);

    NumberColumn component(unsigned index) const;
    bool isPresent(std::uint64_t index) const { return present.empty() || present[index] != 0; }
    std::string text(std::uint64_t index) const { return elementText(shape.type, &bytes[index * shape.type.size()]); }
    /// "[77]", or "[3][7]".
    std::string subscriptOf(std::uint64_t index) const;

    ArrayShape shape;
    std::string bytes;
    std::string present; ///< A byte for each element, which is 0 if it could not be read. Empty when all could.
};

} // namespace warpglass::client
