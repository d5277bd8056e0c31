#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

enum class MemorySpace { Host, Global, Managed, Shared, Local, Constant, Parameter };

/// Generic addresses of shared and local memory lie in windows of this size: shared memory at the bottom of one, and
/// the stack at the top of another.
constexpr std::uint64_t windowSize = std::uint64_t{1} << 24U;

constexpr MemorySpace spaceInWindow(std::uint64_t address) {
    return address % windowSize < windowSize / 16 ? MemorySpace::Shared : MemorySpace::Local;
}

/// "global".
std::string_view nameOf(MemorySpace space);

/// Whether what lies at an address depends on the thread in focus.
inline bool followsFocus(MemorySpace space) {
    return space == MemorySpace::Shared || space == MemorySpace::Local || space == MemorySpace::Parameter;
}

/// Where an expression leads: to the target of a pointer, the start of an array or a struct, or the address in a
/// number.
struct MemoryPlace {
    MemorySpace space = MemorySpace::Host;
    std::uint64_t address = 0;
    std::string pointer;                ///< An expression for that address.
    std::string type;                   ///< Of an element, without typedefs. Empty for a bare address.
    std::vector<std::uint64_t> extents; ///< Outermost first. Empty where the length is not known.

    bool operator==(const MemoryPlace&) const = default;
};

struct MemoryRequest {
    static constexpr std::uint64_t largest = std::uint64_t{1} << 30U;

    std::string expression;
    std::optional<MemorySpace> space; ///< In place of the one that the expression tells.
    std::int64_t offset = 0;
    std::uint64_t size = 0; ///< With none, only the place is found.
};

/// Counted from the first byte that was asked for.
struct ByteRange {
    std::uint64_t start = 0;
    std::uint64_t size = 0;

    bool operator==(const ByteRange&) const = default;
};

struct MemoryRead {
    std::optional<MemoryPlace> place;
    std::vector<ByteRange> gaps; ///< In order. They could not be read, and their bytes mean nothing.
    std::string problem;         ///< Why there is no place, or why the first gap.

    bool wasRead(const ByteRange& range) const;
};

struct MemoryBlock : MemoryRead {
    std::string bytes;

    /// Whether none of it could be read.
    bool isBlank() const { return !gaps.empty() && gaps.front().size == bytes.size(); }
};

} // namespace warpglass
