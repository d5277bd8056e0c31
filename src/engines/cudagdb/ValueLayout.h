#pragma once

#include "model/Numbers.h"

#include <string>

namespace warpglass::cudagdb {

/// Where the numbers lie in a number, a struct of numbers, or an array of either.
struct ValueLayout {
    std::string name;                   ///< The member's name, if this is a member of a struct.
    std::uint64_t offset = 0;           ///< The member's offset from the start of that struct.
    std::uint64_t size = 0;             ///< The size of one element in bytes.
    std::vector<std::uint64_t> extents; ///< The array's dimensions, outermost first; empty if it is no array.
    std::optional<NumberType> number;   ///< The element's type; absent for a struct.
    std::vector<ValueLayout> members;

    /// Returns the size in bytes, which saturates instead of overflowing.
    std::uint64_t totalSize() const;
    /// Whether it is an array of bytes, which cuda-gdb prints as a string.
    bool isText() const;
    /// Whether `printValue` can print it. It cannot print a character outside an array.
    bool isPrintable() const;
};

/// Prints a value as cuda-gdb does with its limits lifted. `bytes` must hold at least the layout's total size.
std::string printValue(const ValueLayout& layout, std::string_view bytes);

} // namespace warpglass::cudagdb
