#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

/// What a module records of a source file that it was built from.
struct BuiltSource {
    std::string file;
    std::uint64_t size = 0; ///< The size is 0 when it is not recorded, as in host code.
    std::uint64_t time = 0; ///< In seconds since 1970. Without a size, this is the program's or library's time.
    /// For optimised device code: the lines with no instruction, and the groups of lines that start at one instruction.
    std::vector<int> linesWithoutCode;
    std::vector<std::vector<int>> sharedLines;

    bool operator==(const BuiltSource&) const = default;
};

} // namespace warpglass
