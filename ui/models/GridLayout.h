#pragma once

#include "model/Capture.h"

namespace warpglass::ui {

struct Cell {
    std::int64_t x = 0;
    std::int64_t y = 0;

    bool operator==(const Cell&) const = default;
};

/// Where each thread of a capture lies on a plane.
///
/// A whole grid of two or three dimensions keeps its shape, with its layers in z side by side. Otherwise the blocks
/// follow each other in rows, like words on a page.
class GridLayout {
public:
    explicit GridLayout(const CaptureShape& shape);

    bool isSpatial() const { return m_isSpatial; }
    Cell size() const { return m_size; }
    /// Of a block, or of one layer of it.
    Cell blockSize() const { return m_block; }
    /// The size of a layer, with the gap after it.
    Cell pitch() const { return m_pitch; }

    /// Threads are known by their positions in the capture.
    Cell cellOf(std::uint64_t thread) const;
    std::optional<std::uint64_t> threadAt(const Cell& cell) const;

private:
    CaptureShape m_shape;
    bool m_isSpatial = false;
    Cell m_block;
    Cell m_pitch;
    std::int64_t m_perRow = 1; ///< Layers, or else blocks.
    Cell m_size;
};

} // namespace warpglass::ui
