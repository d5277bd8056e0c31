#include "widgets/TimelineView.h"

#include "client/Strings.h"
#include "models/Colors.h"
#include "models/PlainText.h"
#include "widgets/Icons.h"

#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>
#include <cmath>

namespace warpglass::ui {
namespace {

constexpr int axisMargin = 10;

/// Rounds up to 1, 2 or 5 times a power of ten.
double roundStep(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/// Formats a tick's time, with enough decimals to tell it from the next tick.
QString tickText(double time, double step) {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    const auto unit = std::min(static_cast<std::size_t>(std::log10(std::max(time, step)) / 3), units.size() - 1);
    const double scale = std::pow(1000, unit);
    const int decimals = std::max(0, static_cast<int>(std::ceil(std::log10(scale / step) - 1e-9)));
    return QString::number(time / scale, 'f', decimals) + ' ' + units.at(unit);
}

} // namespace

TimelineView::TimelineView() {
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setFrameShape(NoFrame);
}

void TimelineView::setTimeline(const Timeline* timeline) {
    m_timeline = timeline;
    m_chosen.reset();
    m_isFitted = true;
    refresh();
    emit choiceChanged();
}

void TimelineView::setEmptyText(const QString& text) {
    m_emptyText = text;
    viewport()->update();
}

void TimelineView::refresh() {
    const auto rows = isEmpty() ? 0 : m_timeline->rowCount();
    m_titleWidth = 0;
    for (std::size_t row = 0; row < rows; ++row)
        m_titleWidth = std::max(m_titleWidth, fontMetrics().horizontalAdvance(qt(m_timeline->row(row).title)) + 16);
    verticalScrollBar()->setRange(0, std::max(0, static_cast<int>(rows + 1) * rowHeight() - viewport()->height()));
    verticalScrollBar()->setSingleStep(rowHeight());
    verticalScrollBar()->setPageStep(viewport()->height());
    if (m_isFitted)
        fit();
    viewport()->update();
}

std::optional<std::size_t> TimelineView::chosen() const {
    return m_chosen ? std::optional(m_chosen->index) : std::nullopt;
}

int TimelineView::rowHeight() const {
    return fontMetrics().height() + 8;
}

int TimelineView::topOf(std::size_t row) const {
    return static_cast<int>(row + 1) * rowHeight() - verticalScrollBar()->value();
}

double TimelineView::timePerPixel() const {
    return m_width / std::max(1, viewport()->width() - m_titleWidth - 2 * axisMargin);
}

double TimelineView::xOf(double time) const {
    return m_titleWidth + axisMargin + (time - m_from) / timePerPixel();
}

double TimelineView::timeAt(double x) const {
    return m_from + (x - m_titleWidth - axisMargin) * timePerPixel();
}

QRectF TimelineView::boxOf(const Timeline::Span& span, std::size_t row) const {
    const double left = std::max(xOf(span.start), m_titleWidth - 1.0);
    const double right = std::min(xOf(span.end), viewport()->width() + 1.0);
    return {left, topOf(row) + 2.0, std::max(right - left, 2.0), rowHeight() - 4.0};
}

void TimelineView::fit() {
    if (!isEmpty())
        show(0, std::numeric_limits<double>::max());
}

void TimelineView::show(double from, double width) {
    const double least = m_timeline->axis() == Timeline::Axis::Launches ? 4 : 100;
    const double whole = std::max(m_timeline->last() - m_timeline->first(), least);
    m_width = std::clamp(width, least, whole);
    m_from = m_timeline->first() + std::clamp(from - m_timeline->first(), 0.0, whole - m_width);
    m_isFitted = m_width == whole;
    viewport()->update();
}

void TimelineView::zoom(double factor) {
    const bool showsChoice = m_chosen && m_chosen->start >= m_from && m_chosen->start <= m_from + m_width;
    zoomAbout(showsChoice ? m_chosen->start : m_from + m_width / 2, factor);
}

void TimelineView::zoomAbout(double time, double factor) {
    if (isEmpty())
        return;
    const double share = (time - m_from) / m_width;
    show(m_from, m_width / factor);
    show(time - share * m_width, m_width);
}

std::optional<Timeline::Span> TimelineView::spanAt(const QPointF& point) const {
    constexpr double slack = 6;
    const auto number = static_cast<std::size_t>((point.y() + verticalScrollBar()->value()) / rowHeight()) - 1;
    if (isEmpty() || point.y() < rowHeight() || number >= m_timeline->rowCount())
        return std::nullopt;
    const auto& row = m_timeline->row(number);
    for (const auto* spans : {&row.failures, &row.spans}) {
        if (spans->empty())
            continue;
        const auto& span = (*spans)[Timeline::nearest(*spans, timeAt(point.x()))];
        if (xOf(span.start) - slack <= point.x() && point.x() <= xOf(span.end) + slack)
            return span;
    }
    return std::nullopt;
}

void TimelineView::choose(const Timeline::Span& span) {
    m_chosen = span;
    if (span.end < m_from || span.start > m_from + m_width)
        show(span.start - m_width / 2, m_width);
    const int top = static_cast<int>(m_timeline->rowOf(span)) * rowHeight();
    const int lowest = std::min(top, top + 2 * rowHeight() - viewport()->height());
    verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), lowest, top));
    viewport()->update();
    emit choiceChanged();
}

void TimelineView::moveChoice(int along, int across) {
    if (isEmpty())
        return;
    if (!m_chosen)
        return choose(m_timeline->row(0).spans[Timeline::nearest(m_timeline->row(0).spans, m_from)]);
    const auto moved = [](std::size_t from, int by, std::size_t count) {
        return by < 0 ? std::max<std::size_t>(from, 1) - 1 : std::min(from + (by > 0 ? 1 : 0), count - 1);
    };
    const auto& spans = m_timeline->row(moved(m_timeline->rowOf(*m_chosen), across, m_timeline->rowCount())).spans;
    const auto own =
        static_cast<std::size_t>(std::ranges::find(spans, m_chosen->index, &Timeline::Span::index) - spans.begin());
    choose(spans[own < spans.size() ? moved(own, along, spans.size()) : Timeline::nearest(spans, m_chosen->start)]);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    if (isEmpty()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        return painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                                m_emptyText);
    }
    for (std::size_t row = 0; row < m_timeline->rowCount() && topOf(row) < viewport()->height(); ++row) {
        if (topOf(row) > 0)
            paintRow(painter, row);
    }
    paintAxis(painter);
}

void TimelineView::paintAxis(QPainter& painter) const {
    const bool counts = m_timeline->axis() == Timeline::Axis::Launches;
    const double step = roundStep(std::max(1.0, timePerPixel() * 120));
    painter.fillRect(0, 0, viewport()->width(), rowHeight(), palette().window());
    painter.setPen(colors().muted);
    const auto firstTick = static_cast<std::int64_t>(std::ceil((m_from - m_timeline->first()) / step));
    for (auto tick = firstTick;; ++tick) {
        const double time = static_cast<double>(tick) * step;
        const double x = xOf(m_timeline->first() + time);
        if (x > viewport()->width())
            return;
        painter.drawLine(QLineF(x, rowHeight() / 2.0, x, rowHeight() - 1));
        painter.drawText(QRectF(x + 4, 0, 200, rowHeight()), Qt::AlignVCenter,
                         counts ? tr("launch %1").arg(time + 1, 0, 'f', 0) : tickText(time, step));
    }
}

void TimelineView::paintRow(QPainter& painter, std::size_t number) const {
    constexpr double leastForText = 30;
    const auto& row = m_timeline->row(number);
    const auto background = number % 2 == 0 ? palette().base() : palette().alternateBase();
    const auto shown = [this](const Timeline::Spans& spans, double pixels) {
        return Timeline::visible(spans, timeAt(m_titleWidth), timeAt(viewport()->width()), pixels * timePerPixel());
    };
    painter.fillRect(0, topOf(number), viewport()->width(), rowHeight(), background);
    for (const auto& span : shown(row.spans, 1)) {
        const auto& activity = m_timeline->activities()[span.index];
        const bool isKernel = activity.kind == Activity::Kind::Kernel;
        // Copies are thinner, so that colour is not all that tells them apart.
        const auto box = boxOf(span, number).adjusted(0, isKernel ? 0 : 3, 0, isKernel ? 0 : -3);
        painter.fillRect(box, isKernel ? colors().accent : colors().good);
        if (box.width() < leastForText)
            continue;
        painter.setPen(palette().color(QPalette::Base));
        painter.drawLine(QLineF(box.topRight(), box.bottomRight()));
        painter.drawText(
            boxOf(span, number).adjusted(4, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
            fontMetrics().elidedText(qt(describe(activity)), Qt::ElideRight, static_cast<int>(box.width()) - 6));
    }
    for (const auto& span : shown(row.failures, 4))
        icon(Glyph::Error).paint(&painter, static_cast<int>(xOf(span.start)) - 8, topOf(number), 16, rowHeight());
    if (m_chosen && m_timeline->rowOf(*m_chosen) == number) {
        painter.setPen(QPen(palette().color(QPalette::Text), 2));
        painter.drawRect(boxOf(*m_chosen, number).adjusted(-2, -1, 2, 1));
    }
    painter.fillRect(0, topOf(number), m_titleWidth, rowHeight(), background);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(QRect(8, topOf(number), m_titleWidth, rowHeight()), Qt::AlignVCenter, qt(row.title));
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const auto turn = event->angleDelta();
    if (isEmpty() || event->position().x() < m_titleWidth)
        return QAbstractScrollArea::wheelEvent(event);
    show(m_from - turn.x() * timePerPixel(), m_width);
    zoomAbout(timeAt(event->position().x()), std::pow(1.5, turn.y() / 120.0));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    m_draggedTime = timeAt(event->position().x());
    if (const auto span = spanAt(event->position())) {
        choose(*span);
        if (event->type() == QEvent::MouseButtonDblClick)
            emit activated();
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (!isEmpty())
        show(m_from + m_draggedTime - timeAt(event->position().x()), m_width);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const int along = key == Qt::Key_Right ? 1 : key == Qt::Key_Left ? -1 : 0;
    const int across = key == Qt::Key_Down ? 1 : key == Qt::Key_Up ? -1 : 0;
    if (along != 0 && event->modifiers().testFlag(Qt::ShiftModifier) && !isEmpty())
        show(m_from + along * m_width / 4, m_width);
    else if (along != 0 || across != 0)
        moveChoice(along, across);
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoom(key == Qt::Key_Minus ? 0.5 : 2);
    else if (key == Qt::Key_Home)
        fit();
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        emit activated();
    else
        QAbstractScrollArea::keyPressEvent(event);
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto span = spanAt(help->pos());
    QToolTip::showText(help->globalPos(), span ? plainToolTip(qt(m_timeline->describe(span->index))) : "", this);
    return true;
}

} // namespace warpglass::ui
