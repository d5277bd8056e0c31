#pragma once

#include "base/Result.h"
#include "model/Coordinates.h"

#include <array>
#include <limits>

namespace warpglass {

/// Both ends belong to the range.
struct Range {
    static constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();

    std::uint32_t first = 0;
    std::uint32_t last = unbounded;

    bool operator==(const Range&) const = default;
    bool isEverything() const { return *this == Range{}; }
    bool includes(std::uint32_t value) const { return first <= value && value <= last; }
};

/// Reads "", "7", "4-9", "4..9", "4-" and "-9".
Result<Range> parseRange(std::string_view text);
std::string toString(const Range& range);

/// Ranges in x, y and z for blocks and for threads.
struct ThreadFilter {
    std::array<Range, 3> block;
    std::array<Range, 3> thread;

    bool operator==(const ThreadFilter&) const = default;
    bool isEverything() const { return *this == ThreadFilter{}; }
    bool includes(const BlockIdx& blockIdx, const ThreadIdx& threadIdx) const;
};

/// Returns a filter for one block, or for one thread of that block if `thread` is given.
ThreadFilter onlyThreads(const BlockIdx& block, const std::optional<ThreadIdx>& thread);

/// The filter as a C condition; empty when it lets every thread through.
std::string toCondition(const ThreadFilter& filter);

} // namespace warpglass
