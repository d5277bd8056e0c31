#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

/// What a module records of a source file that it was built from.
struct BuiltSource {
    std::string file;
    std::uint64_t size = 0; ///< 0 when it is not recorded, as in host code.
    std::uint64_t time = 0; ///< In seconds since 1970. With no size, that of the program or library.
    /// In optimised device functions: the lines that own no instruction, and the sets of lines that begin at the same.
    std::vector<int> linesWithoutCode;
    std::vector<std::vector<int>> sharedLines;

    bool operator==(const BuiltSource&) const = default;
};

} // namespace warpglass
