#pragma once

#include "client/CaptureColumn.h"
#include "models/GridLayout.h"

#include <QRgb>
#include <memory>

namespace warpglass::ui {

/// One expression of a capture, made ready to be painted at any scale in a time that does not grow with the grid.
/// Making it takes a while, and may be done on any thread.
class HeatMap {
public:
    /// Those below `Infinite` are steps from the least value to the greatest.
    enum Shade : std::uint8_t { Infinite = 240, NotANumber, Unreached, Nobody };
    static constexpr std::size_t bins = 40;

    /// Each is half as wide and high as the one before. A NaN or an infinity is never averaged away.
    struct Level {
        Cell size;
        std::vector<std::uint8_t> shades;
    };

    HeatMap(std::shared_ptr<const Captured> captured, std::size_t column);

    const Captured& captured() const { return *m_captured; }
    const client::CaptureColumn& values() const { return m_values; }
    const client::CaptureSummary& summary() const { return m_summary; }
    const GridLayout& layout() const { return m_layout; }
    const std::vector<Level>& levels() const { return m_levels; }
    const std::array<std::uint64_t, bins>& histogram() const { return m_histogram; }

    /// Transparent for `Unreached` and `Nobody`.
    static QRgb colorOf(std::uint8_t shade);

private:
    void shadeThreads();
    void addLevel();

    std::shared_ptr<const Captured> m_captured;
    client::CaptureColumn m_values;
    client::CaptureSummary m_summary;
    GridLayout m_layout;
    std::vector<Level> m_levels;
    std::array<std::uint64_t, bins> m_histogram{};
};

} // namespace warpglass::ui
