#pragma once

#include "model/Numbers.h"

#include <string>

namespace warpglass::cudagdb {

/// Where the numbers lie in a number, a struct of numbers, or an array of either.
struct ValueLayout {
    std::string name;                   ///< For a member of a struct.
    std::uint64_t offset = 0;           ///< From the start of that struct.
    std::uint64_t size = 0;             ///< Of one element.
    std::vector<std::uint64_t> extents; ///< Outermost first; empty for what is no array.
    std::optional<NumberType> number;   ///< The element's type; absent for a struct.
    std::vector<ValueLayout> members;

    /// In bytes. It saturates instead of overflowing.
    std::uint64_t totalSize() const;
    /// Whether it is an array of bytes, which cuda-gdb prints as a string.
    bool isText() const;
    /// False for a character outside an array, which `printValue` does not know.
    bool isPrintable() const;
};

/// Prints a value as cuda-gdb does with its limits lifted. `bytes` must hold at least the layout's total size.
std::string printValue(const ValueLayout& layout, std::string_view bytes);

} // namespace warpglass::cudagdb
