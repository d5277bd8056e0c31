#pragma once

#include "models/Timeline.h"

#include <QAbstractScrollArea>

namespace warpglass::ui {

/// Draws a timeline. The wheel or + and - zoom, dragging or Shift with an arrow pans, and the arrows select.
class TimelineView final : public QAbstractScrollArea {
    Q_OBJECT
public:
    TimelineView();

    /// The view does not own the timeline, which must stay alive until it is replaced.
    void setTimeline(const Timeline* timeline);
    /// Adapts the view to activities that were added to the timeline.
    void refresh();
    void setEmptyText(const QString& text);
    void zoom(double factor);
    void fit();

    /// Returns the index of the selected activity in the timeline.
    std::optional<std::size_t> chosen() const;

signals:
    void choiceChanged();
    void activated();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    bool isEmpty() const { return m_timeline == nullptr || m_timeline->rowCount() == 0; }
    int rowHeight() const;
    int topOf(std::size_t row) const;
    double timePerPixel() const;
    double xOf(double time) const;
    double timeAt(double x) const;
    QRectF boxOf(const Timeline::Span& span, std::size_t row) const;
    std::optional<Timeline::Span> spanAt(const QPointF& point) const;
    void show(double from, double width);
    void zoomAbout(double time, double factor);
    void choose(const Timeline::Span& span);
    void moveChoice(int along, int across);
    void paintAxis(QPainter& painter) const;
    void paintRow(QPainter& painter, std::size_t number) const;

    const Timeline* m_timeline = nullptr;
    QString m_emptyText;
    std::optional<Timeline::Span> m_chosen;
    double m_from = 0;
    double m_width = 1;
    double m_draggedTime = 0;
    int m_titleWidth = 0;
    bool m_isFitted = true;
};

} // namespace warpglass::ui
