#include "widgets/HeatMapView.h"

#include "client/Strings.h"
#include "models/ValueLook.h"

#include <QApplication>
#include <QPainter>
#include <QWheelEvent>
#include <cmath>

namespace warpglass::ui {
namespace {

constexpr double margin = 6;
/// A cell of this size has room for its value.
constexpr QSizeF readableCell(72, 26);

double real(std::int64_t number) {
    return static_cast<double>(number);
}

/// Maps each pixel along one axis to the cell of `level` that it shows, or to -1 outside the map.
std::vector<std::int64_t> cellsAlong(int pixels, double origin, double pixelsPerCell, std::int64_t cells,
                                     std::size_t level) {
    std::vector<std::int64_t> all;
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const auto cell = static_cast<std::int64_t>(std::floor((pixel + 0.5 - origin) / pixelsPerCell));
        all.push_back(cell < 0 || cell >= cells ? -1 : cell >> level);
    }
    return all;
}

} // namespace

HeatMapView::HeatMapView() {
    setObjectName("heatMap");
    setAccessibleName(tr("Heat map"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(120, 80);
}

void HeatMapView::setMap(std::shared_ptr<const HeatMap> map, QImage picture) {
    const bool isSameGrid =
        m_map && map && m_map->layout().size() == map->layout().size() && m_picture.isNull() == picture.isNull();
    m_picture = std::move(picture);
    m_map = std::move(map);
    if (!isSameGrid) {
        m_marked.reset();
        fit();
    }
    emit pointedAt(markedThread());
    update();
}

std::optional<std::uint64_t> HeatMapView::markedThread() const {
    return m_map && m_marked ? m_map->layout().threadAt(*m_marked) : std::nullopt;
}

QSizeF HeatMapView::largestCell() const {
    return m_picture.isNull() ? readableCell : QSizeF(readableCell.height(), readableCell.height());
}

QSizeF HeatMapView::fittingScale() const {
    const auto cells = m_map->layout().size();
    const QSizeF scale(std::min((width() - 2 * margin) / real(cells.x), largestCell().width()),
                       std::min((height() - 2 * margin) / real(cells.y), readableCell.height()));
    // Cells stay square for a spatial grid, unless the map would then be only a thin strip.
    constexpr double mostUnused = 8;
    const double even = std::min(scale.width(), scale.height());
    const bool keepsShape = !m_picture.isNull() || (m_map->layout().isSpatial() &&
                                                    std::max(scale.width(), scale.height()) < mostUnused * even);
    return keepsShape ? QSizeF(even, even) : scale;
}

void HeatMapView::fit() {
    if (!m_map)
        return;
    m_scale = fittingScale();
    m_isFitted = true;
    moveTo({});
}

void HeatMapView::moveTo(const QPointF& origin) {
    const auto within = [](double wanted, double room, double extent) {
        return extent <= room - 2 * margin ? (room - extent) / 2 : std::clamp(wanted, room - margin - extent, margin);
    };
    const auto whole = rectOf({}, m_map->layout().size());
    m_origin = {within(origin.x(), width(), whole.width()), within(origin.y(), height(), whole.height())};
    update();
}

void HeatMapView::zoom(double factor) {
    zoomAbout(m_marked && rect().contains(rectOf(*m_marked).center().toPoint()) ? rectOf(*m_marked).center()
                                                                                : QRectF(rect()).center(),
              factor);
}

void HeatMapView::zoomAbout(const QPointF& anchor, double factor) {
    if (!m_map)
        return;
    const auto least = fittingScale();
    const auto before = std::exchange(m_scale, (m_scale * factor).boundedTo(largestCell()).expandedTo(least));
    m_isFitted = m_scale == least;
    moveTo({anchor.x() - (anchor.x() - m_origin.x()) * m_scale.width() / before.width(),
            anchor.y() - (anchor.y() - m_origin.y()) * m_scale.height() / before.height()});
}

void HeatMapView::reveal(std::uint64_t thread) {
    m_scale = largestCell();
    m_isFitted = false;
    moveTo(m_origin + QRectF(rect()).center() - positionOf(thread));
    mark(m_map->layout().cellOf(thread));
}

QPointF HeatMapView::positionOf(std::uint64_t thread) const {
    return rectOf(m_map->layout().cellOf(thread)).center();
}

Cell HeatMapView::cellAt(const QPointF& point) const {
    return {static_cast<std::int64_t>(std::floor((point.x() - m_origin.x()) / m_scale.width())),
            static_cast<std::int64_t>(std::floor((point.y() - m_origin.y()) / m_scale.height()))};
}

QRectF HeatMapView::rectOf(const Cell& cell, const Cell& size) const {
    return {m_origin.x() + real(cell.x) * m_scale.width(), m_origin.y() + real(cell.y) * m_scale.height(),
            real(size.x) * m_scale.width(), real(size.y) * m_scale.height()};
}

QImage HeatMapView::cellsImage() const {
    const auto ratio = devicePixelRatioF();
    const auto& levels = m_map->levels();
    // The level is chosen so that each of its cells covers at least one pixel, and so no cell is skipped.
    const auto coarseness = std::ceil(-std::log2(std::min(m_scale.width(), m_scale.height()) * ratio));
    const auto index = std::min(static_cast<std::size_t>(std::max(0.0, coarseness)), levels.size() - 1);
    QImage image(size() * ratio, QImage::Format_RGB32);
    const auto xs = cellsAlong(image.width(), m_origin.x() * ratio, m_scale.width() * ratio, levels[0].size.x, index);
    const auto ys = cellsAlong(image.height(), m_origin.y() * ratio, m_scale.height() * ratio, levels[0].size.y, index);
    std::array<QRgb, 256> rgbs{};
    for (unsigned shade = 0; shade < rgbs.size(); ++shade)
        rgbs.at(shade) = shade < HeatMap::Unreached ? HeatMap::colorOf(static_cast<std::uint8_t>(shade))
                                                    : palette().base().color().rgb();
    const QRgb hatch = colors().muted.rgb();
    const auto hatchStep = static_cast<std::size_t>(6 * ratio);
    for (std::size_t y = 0; y < ys.size(); ++y) {
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(static_cast<int>(y)));
        const auto* shades =
            ys[y] < 0 ? nullptr : &levels[index].shades[static_cast<std::size_t>(ys[y] * levels[index].size.x)];
        for (std::size_t x = 0; x < xs.size(); ++x) {
            const std::uint8_t shade =
                shades == nullptr || xs[x] < 0 ? std::uint8_t{HeatMap::NotReached} : shades[xs[x]];
            pixels[x] = shade == HeatMap::Unreached && (x + y) % hatchStep == 0 ? hatch : rgbs[shade];
        }
    }
    image.setDevicePixelRatio(ratio);
    return image;
}

/// Draws the edges of blocks and the values of cells, if the zoom leaves room for them.
void HeatMapView::paintDetail(QPainter& painter) const {
    constexpr double leastBlock = 14;
    const auto& layout = m_map->layout();
    const auto block = layout.blockSize();
    const auto first = cellAt({});
    const auto last = cellAt(rect().bottomRight());
    const auto blockRect = rectOf({}, block);
    const bool showsValues =
        m_scale.width() >= readableCell.width() * 0.7 && m_scale.height() >= fontMetrics().height();
    if (std::min(blockRect.width(), blockRect.height()) < leastBlock)
        return;
    const auto nextStart = [](std::int64_t at, std::int64_t step, std::int64_t pitch) {
        return std::min(at - at % pitch % step + step, at - at % pitch + pitch);
    };
    const Cell step = showsValues ? Cell{1, 1} : block;
    for (auto y = std::max<std::int64_t>(first.y, 0); y <= last.y; y = nextStart(y, step.y, layout.pitch().y)) {
        for (auto x = std::max<std::int64_t>(first.x, 0); x <= last.x; x = nextStart(x, step.x, layout.pitch().x)) {
            const auto thread = layout.threadAt({x, y});
            if (!thread)
                continue;
            painter.setPen(QPen(palette().base(), 1));
            painter.drawRect(rectOf({x - x % layout.pitch().x % block.x, y - y % layout.pitch().y % block.y}, block));
            if (!showsValues || !m_map->values().isPresent(*thread))
                continue;
            const auto shade = m_map->levels()[0].shades[static_cast<std::size_t>(y * layout.size().x + x)];
            auto text = withPlainNans(qt(m_map->values().text(*thread)));
            if (fontMetrics().horizontalAdvance(text) > m_scale.width() - 4)
                text = QString::number(m_map->values().number(*thread), 'g', 3);
            painter.setPen(qGray(HeatMap::colorOf(shade)) < 135 ? Qt::white : Qt::black);
            painter.drawText(rectOf({x, y}), Qt::AlignCenter, text);
        }
    }
}

void HeatMapView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!m_map)
        return;
    painter.setOpacity(isEnabled() ? 1 : 0.4);
    if (m_picture.isNull()) {
        painter.drawImage(0, 0, cellsImage());
        paintDetail(painter);
    } else {
        const auto whole = rectOf({}, m_map->layout().size());
        painter.fillRect(whole & rect(), QBrush(colors().muted, Qt::BDiagPattern));
        const auto first = cellAt({});
        const auto last = cellAt(rect().bottomRight());
        const auto shown =
            QRectF(QPointF(real(first.x), real(first.y)), QPointF(real(last.x + 2), real(last.y + 2))).toRect() &
            m_picture.rect();
        painter.drawImage(rectOf({shown.x(), shown.y()}, {shown.width(), shown.height()}), m_picture, shown);
    }
    if (markedThread()) {
        const auto frame = rectOf(*m_marked).adjusted(-2, -2, 2, 2);
        painter.setPen(QPen(Qt::white, 4));
        painter.drawRect(frame);
        painter.setPen(QPen(Qt::black, 2));
        painter.drawRect(frame);
    }
}

void HeatMapView::resizeEvent(QResizeEvent* /*event*/) {
    m_isFitted ? fit() : zoom(1);
}

void HeatMapView::wheelEvent(QWheelEvent* event) {
    constexpr double notchesToDouble = 2 * 120;
    zoomAbout(event->position(), std::exp2(event->angleDelta().y() / notchesToDouble));
}

void HeatMapView::mark(const Cell& cell) {
    m_marked = cell;
    emit pointedAt(m_map->layout().threadAt(cell));
    update();
}

void HeatMapView::mousePressEvent(QMouseEvent* event) {
    m_dragAnchor = event->position() - m_origin;
    m_isDragging = event->button() != Qt::LeftButton;
}

void HeatMapView::mouseMoveEvent(QMouseEvent* event) {
    if (!m_map)
        return;
    if (!m_dragAnchor)
        return mark(cellAt(event->position()));
    const auto origin = event->position() - *m_dragAnchor;
    m_isDragging = m_isDragging || (origin - m_origin).manhattanLength() >= QApplication::startDragDistance();
    if (m_isDragging)
        moveTo(origin);
}

void HeatMapView::mouseReleaseEvent(QMouseEvent* event) {
    if (!std::exchange(m_dragAnchor, std::nullopt) || m_isDragging || !m_map)
        return;
    mark(cellAt(event->position()));
    if (const auto thread = markedThread())
        emit chosen(*thread);
}

void HeatMapView::moveMark(const Cell& by) {
    const auto size = m_map->layout().size();
    const auto from = m_marked.value_or(cellAt({margin, margin}));
    const auto step = m_marked ? by : Cell{};
    mark({std::clamp<std::int64_t>(from.x + step.x, 0, size.x - 1),
          std::clamp<std::int64_t>(from.y + step.y, 0, size.y - 1)});
    const auto cell = rectOf(*m_marked);
    moveTo(m_origin + QPointF(std::max(0.0, margin - cell.left()) + std::min(0.0, width() - margin - cell.right()),
                              std::max(0.0, margin - cell.top()) + std::min(0.0, height() - margin - cell.bottom())));
}

void HeatMapView::keyPressEvent(QKeyEvent* event) {
    const auto key = event->key();
    if (!m_map)
        return QWidget::keyPressEvent(event);
    if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        const bool far = event->modifiers().testFlag(Qt::ShiftModifier);
        const Cell step =
            far ? Cell{std::llround(width() / 2.0 / m_scale.width()), std::llround(height() / 2.0 / m_scale.height())}
                : Cell{1, 1};
        const std::array moves{Cell{-step.x, 0}, Cell{0, -step.y}, Cell{step.x, 0}, Cell{0, step.y}};
        moveMark(moves.at(static_cast<std::size_t>(key - Qt::Key_Left)));
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Minus ? 0.5 : 2);
    } else if (key == Qt::Key_Home) {
        fit();
    } else if (const auto thread = markedThread(); thread && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        emit chosen(*thread);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace warpglass::ui
