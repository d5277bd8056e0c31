#pragma once

#include "models/HeatMap.h"

#include <QWidget>

namespace warpglass::ui {

/// Paints a heat map. The wheel, + and - zoom; dragging pans; the arrow keys move from thread to thread.
class HeatMapView final : public QWidget {
    Q_OBJECT
public:
    HeatMapView();

    /// Zoom and position are kept for a map of the same size. A picture, one pixel a cell, replaces the shades.
    void setMap(std::shared_ptr<const HeatMap> map, QImage picture = {});
    void fit();
    /// Zooms around the marked cell if it is in view, or else around the centre.
    void zoom(double factor);
    /// Zooms in on a thread, and marks it.
    void reveal(std::uint64_t thread);
    /// Returns the centre of a thread's cell, in widget coordinates.
    QPointF positionOf(std::uint64_t thread) const;

signals:
    /// The mark has moved to another cell, by the mouse or the arrow keys.
    void pointedAt(std::optional<std::uint64_t> thread);
    /// The user has clicked a thread, or pressed Enter on it.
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
    std::optional<std::uint64_t> markedThread() const;
    QSizeF largestCell() const;
    QSizeF fittingScale() const;
    Cell cellAt(const QPointF& point) const;
    QRectF rectOf(const Cell& cell, const Cell& size = {1, 1}) const;

    std::shared_ptr<const HeatMap> m_map;
    QImage m_picture;
    QSizeF m_scale{1, 1}; ///< The size of one cell, in pixels.
    QPointF m_origin;     ///< The map's top left corner, in widget coordinates.
    bool m_isFitted = true;
    std::optional<Cell> m_marked;
    std::optional<QPointF> m_dragAnchor; ///< Where a mouse button that is still down was pressed, from `m_origin`.
    bool m_isDragging = false;
};

} // namespace warpglass::ui
