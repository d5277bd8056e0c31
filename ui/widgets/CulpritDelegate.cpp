#include "widgets/CulpritDelegate.h"

#include "models/Colors.h"
#include "models/VariableModel.h"
#include "widgets/NameFields.h"

#include <QLineEdit>
#include <QPainter>

namespace warpglass::ui {

void CulpritDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    QStyledItemDelegate::paint(painter, option, index);
    const auto parts = index.data(VariableModel::CulpritRole).toStringList();
    if (parts.isEmpty())
        return;
    const auto* style = option.widget->style();
    const auto left = option.rect.left() + style->pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, option.widget) + 1;
    const auto start = left + option.fontMetrics.horizontalAdvance(parts[0]);
    const auto end = std::min(start + option.fontMetrics.horizontalAdvance(parts[1]), option.rect.right());
    QPolygonF wave;
    for (int x = start; x <= end; x += 2)
        wave << QPointF(x, option.rect.bottom() - (wave.size() % 2 == 0 ? 0 : 1.5));
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(colors().danger, 1.2));
    painter->drawPolyline(wave);
    painter->restore();
}

QWidget* CulpritDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                                       const QModelIndex& index) const {
    auto* editor = QStyledItemDelegate::createEditor(parent, option, index);
    if (auto* field = qobject_cast<QLineEdit*>(editor))
        completeExpressions(field);
    return editor;
}

} // namespace warpglass::ui
