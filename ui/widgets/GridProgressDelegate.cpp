#include "widgets/GridProgressDelegate.h"

#include "models/Colors.h"
#include "models/GridModel.h"

#include <QPainter>
#include <QWidget>

namespace warpglass::ui {

void GridProgressDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const {
    QStyledItemDelegate::initStyleOption(option, index);
    const auto end = index.data(GridModel::ResidentEndRole);
    if (!end.isValid())
        return;
    constexpr QSize size(80, 8);
    constexpr double narrowest = 3;
    const double right = std::max(narrowest, end.toDouble() * size.width());
    const double left = std::min(right - narrowest, index.data(GridModel::ResidentStartRole).toDouble() * size.width());
    const auto scale = option->widget->devicePixelRatio();
    QPixmap bar(size * scale);
    bar.setDevicePixelRatio(scale);
    bar.fill(option->palette.color(QPalette::Mid));
    QPainter(&bar).fillRect(QRectF(left, 0, right - left, size.height()), colors().accent);
    option->features |= QStyleOptionViewItem::HasDecoration;
    option->decorationSize = size;
    option->icon.addPixmap(bar);
    option->icon.addPixmap(bar, QIcon::Selected);
}

} // namespace warpglass::ui
