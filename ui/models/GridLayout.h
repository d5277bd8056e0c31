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
    /// The size in cells of one block, or of one z layer of a block when the grid keeps its shape.
    Cell blockSize() const { return m_block; }
    /// The distance from one layer to the next, gap included, or else from one block to the next.
    Cell pitch() const { return m_pitch; }

    /// A thread is identified by its index in the capture.
    Cell cellOf(std::uint64_t thread) const;
    std::optional<std::uint64_t> threadAt(const Cell& cell) const;

private:
    CaptureShape m_shape;
    bool m_isSpatial = false;
    Cell m_block;
    Cell m_pitch;
    std::int64_t m_perRow = 1; ///< How many layers lie side by side, or how many blocks if the layout is not spatial.
    Cell m_size;
};

} // namespace warpglass::ui
