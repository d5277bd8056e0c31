#include "models/GridLayout.h"

#include <bit>
#include <cmath>

namespace warpglass::ui {
namespace {

/// Returns how many pieces to put in a row, so that the whole layout is about twice as wide as it is high.
std::int64_t perRow(std::int64_t count, const Cell& piece) {
    const auto ideal =
        std::sqrt(2.0 * static_cast<double>(count) * static_cast<double>(piece.y) / static_cast<double>(piece.x));
    return std::min(count,
                    static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max(1.0, 1.42 * ideal)))));
}

} // namespace

GridLayout::GridLayout(const CaptureShape& shape) : m_shape(shape) {
    const auto& grid = shape.gridDim;
    const auto& block = shape.blockDim;
    m_isSpatial = shape.blocks == volume(grid) && (grid.y > 1 || grid.z > 1 || block.y > 1 || block.z > 1);
    m_block = {block.x, m_isSpatial ? block.y : std::int64_t{block.y} * block.z};
    const auto count = m_isSpatial ? std::int64_t{grid.z} * block.z : static_cast<std::int64_t>(shape.blocks);
    const Cell piece = m_isSpatial ? Cell{m_block.x * grid.x, m_block.y * grid.y} : m_block;
    const auto gap = m_isSpatial ? std::max<std::int64_t>(1, std::min(piece.x, piece.y) / 16) : 0;
    m_pitch = {piece.x + gap, piece.y + gap};
    m_perRow = perRow(count, piece);
    m_size = {m_perRow * m_pitch.x - gap, (count + m_perRow - 1) / m_perRow * m_pitch.y - gap};
}

Cell GridLayout::cellOf(std::uint64_t thread) const {
    const auto perBlock = volume(m_shape.blockDim);
    const auto inBlock = m_shape.threadOf(thread);
    auto piece = static_cast<std::int64_t>(thread / perBlock);
    Cell within{inBlock.x, static_cast<std::int64_t>(thread % perBlock / m_shape.blockDim.x)};
    if (m_isSpatial) {
        const auto block = m_shape.blockOf(thread);
        piece = std::int64_t{block.z} * m_shape.blockDim.z + inBlock.z;
        within = {block.x * m_block.x + inBlock.x, block.y * m_block.y + inBlock.y};
    }
    return {piece % m_perRow * m_pitch.x + within.x, piece / m_perRow * m_pitch.y + within.y};
}

std::optional<std::uint64_t> GridLayout::threadAt(const Cell& cell) const {
    if (cell.x < 0 || cell.y < 0 || cell.x >= m_size.x || cell.y >= m_size.y)
        return std::nullopt;
    const auto piece = static_cast<std::uint64_t>(cell.y / m_pitch.y * m_perRow + cell.x / m_pitch.x);
    const auto x = static_cast<std::uint64_t>(cell.x % m_pitch.x);
    const auto y = static_cast<std::uint64_t>(cell.y % m_pitch.y);
    const auto& size = m_shape.blockDim;
    if (!m_isSpatial)
        return piece < m_shape.blocks ? std::optional(piece * volume(size) + y * size.x + x) : std::nullopt;
    const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
    const BlockIdx block{narrow(x / size.x), narrow(y / size.y), narrow(piece / size.z)};
    const ThreadIdx thread{narrow(x % size.x), narrow(y % size.y), narrow(piece % size.z)};
    if (!isInside(block, m_shape.gridDim))
        return std::nullopt;
    return flatten(block, m_shape.gridDim) * volume(size) + flatten(thread, size);
}

} // namespace warpglass::ui
