#pragma once

#include "models/ArrayViews.h"

#include <QWidget>

namespace warpglass::ui {

/// Plots an array's values against their indices. Values that share a pixel show their range, so no spike is lost.
/// The wheel, + and - zoom; dragging and the arrow keys pan.
class PlotView final : public QWidget {
    Q_OBJECT

public:
    PlotView();

    /// Zoom and position are kept for an array of the same length.
    void setViews(std::shared_ptr<const ArrayViews> views);
    void reveal(std::uint64_t index);

signals:
    void pointedAt(std::optional<std::uint64_t> index);

private:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    QRect area() const;
    double count() const;
    double indexAt(double x) const;
    void showRange(double first, double length);
    void zoomAbout(double index, double factor);
    void paintAxes(QPainter& painter, const Spread& spread) const;

    std::shared_ptr<const ArrayViews> m_views;
    double m_first = 0;
    double m_length = 1;
    double m_dragAnchor = 0; ///< The index at which a button was pressed.
    std::optional<std::uint64_t> m_marked;
};

} // namespace warpglass::ui
