#include "widgets/LaneDelegate.h"

#include "models/Colors.h"
#include "models/LaneModel.h"
#include "widgets/Icons.h"

#include <QPainter>

namespace warpglass::ui {
namespace {

/// Elides text to a width. Eliding costs as much as drawing, so a rough measure first lets through what clearly fits.
QString fitted(const QString& text, const QFontMetrics& metrics, int width) {
    int roughWidth = 0;
    for (qsizetype index = 0; index < text.size() && roughWidth <= width; ++index)
        roughWidth += metrics.horizontalAdvance(text[index]) + 1;
    return roughWidth <= width ? text : metrics.elidedText(text, Qt::ElideRight, width);
}

} // namespace

void LaneDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    auto cell = option;
    initStyleOption(&cell, index);
    const auto anomaly = static_cast<Anomaly>(index.data(LaneModel::AnomalyRole).toInt());
    painter->save();
    painter->fillRect(cell.rect, cell.backgroundBrush);
    if (anomaly != Anomaly::None) {
        painter->fillRect(cell.rect,
                          anomaly == Anomaly::NotFinite ? colors().dangerBackground : colors().cautionBackground);
    } else if (const auto fraction = index.data(LaneModel::FractionRole); fraction.isValid()) {
        auto bar = cell.rect.adjusted(2, 3, -2, -2);
        bar.setWidth(3 + static_cast<int>(fraction.toDouble() * (bar.width() - 3)));
        painter->fillRect(bar, colors().bar);
    }
    if (cell.state.testFlag(QStyle::State_Selected)) {
        auto tint = cell.palette.color(QPalette::Highlight);
        tint.setAlpha(90);
        painter->fillRect(cell.rect, tint);
    }

    auto space = cell.rect.adjusted(5, 0, -6, 0);
    painter->setFont(cell.font);
    painter->setPen(cell.palette.color(QPalette::Text));
    if (anomaly == Anomaly::NotFinite)
        icon(Glyph::Error).paint(painter, space.left(), space.center().y() - 6, 13, 13);
    else if (anomaly != Anomaly::None)
        painter->drawText(space, Qt::AlignVCenter, anomaly == Anomaly::High ? "▲" : "▼");
    space.setLeft(space.left() + (anomaly == Anomaly::None ? 0 : 15));
    painter->drawText(space, cell.displayAlignment.toInt() | Qt::TextSingleLine,
                      fitted(cell.text, QFontMetrics(cell.font), space.width()));
    painter->restore();
}

} // namespace warpglass::ui
