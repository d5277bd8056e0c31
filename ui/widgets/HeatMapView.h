#pragma once

#include "models/HeatMap.h"

#include <QWidget>

namespace warpglass::ui {

/// Paints a heat map. The wheel, + and - zoom; dragging pans; the arrow keys move from thread to thread.
class HeatMapView final : public QWidget {
    Q_OBJECT
public:
    HeatMapView();

    /// The view stays where it is for a map of the same size. A picture, with a pixel for each cell, hides the shades.
    void setMap(std::shared_ptr<const HeatMap> map, QImage picture = {});
    void fit();
    /// About the marked cell if it is in view, or else the middle.
    void zoom(double factor);
    /// Zooms in on a thread, and marks it.
    void reveal(std::uint64_t thread);
    /// The middle of a thread's cell, in the widget.
    QPointF positionOf(std::uint64_t thread) const;

signals:
    /// By the pointer or the keys.
    void pointedAt(std::optional<std::uint64_t> thread);
    /// By a click or Enter.
    void chosen(std::uint64_t thread);

private:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    QImage cellsImage() const;
    void paintDetail(QPainter& painter) const;
    void zoomAbout(const QPointF& anchor, double factor);
    void moveTo(const QPointF& origin);
    void mark(const Cell& cell);
    void moveMark(const Cell& by);
    QSizeF largestCell() const;
    QSizeF fittingScale() const;
    Cell cellAt(const QPointF& point) const;
    QRectF rectOf(const Cell& cell, const Cell& size = {1, 1}) const;

    std::shared_ptr<const HeatMap> m_map;
    QImage m_picture;
    QSizeF m_scale{1, 1}; ///< Of a cell.
    QPointF m_origin;     ///< Where the map's corner is.
    bool m_isFitted = true;
    std::optional<Cell> m_marked;
    std::optional<QPointF> m_grip; ///< While a button is down: where in the map it was pressed.
    bool m_isDragging = false;
};

} // namespace warpglass::ui
