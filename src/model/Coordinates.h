#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass {

constexpr unsigned lanesPerWarp = 32;

/// Three CUDA coordinates. The tag keeps blocks, threads and extents from being mixed up.
template <typename Tag>
struct Triple {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t z = 0;

    auto operator<=>(const Triple&) const = default;
};

using BlockIdx = Triple<struct BlockTag>;
using ThreadIdx = Triple<struct ThreadTag>;
using Extent = Triple<struct ExtentTag>;

/// cuda-gdb's number for one launch of a kernel.
enum class KernelId : std::int64_t {};

struct GpuThread {
    KernelId kernel{};
    BlockIdx block;
    ThreadIdx thread;

    auto operator<=>(const GpuThread&) const = default;
};

/// Reads "1,2,3", with or without brackets. Coordinates left out at the end are 0.
template <typename Tag>
std::optional<Triple<Tag>> parseTriple(std::string_view text);

/// Writes "1,2,3".
template <typename Tag>
std::string toString(const Triple<Tag>& triple) {
    return std::to_string(triple.x) + ',' + std::to_string(triple.y) + ',' + std::to_string(triple.z);
}

/// Writes "block (1,0,0), thread (77,0,0)".
std::string describe(const GpuThread& thread);

inline std::uint64_t volume(const Extent& extent) {
    return std::uint64_t{extent.x} * extent.y * extent.z;
}

template <typename Tag>
bool isInside(const Triple<Tag>& index, const Extent& extent) {
    return index.x < extent.x && index.y < extent.y && index.z < extent.z;
}

/// The position in CUDA's order, in which x runs fastest.
template <typename Tag>
std::uint64_t flatten(const Triple<Tag>& index, const Extent& extent) {
    return (std::uint64_t{index.z} * extent.y + index.y) * extent.x + index.x;
}

ThreadIdx threadAt(std::uint64_t position, const Extent& blockDim);

/// Which warp of its block a thread belongs to.
inline unsigned warpOf(const ThreadIdx& thread, const Extent& blockDim) {
    return static_cast<unsigned>(flatten(thread, blockDim) / lanesPerWarp);
}

} // namespace warpglass
