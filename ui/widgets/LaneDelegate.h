#pragma once

#include <QStyledItemDelegate>

namespace warpglass::ui {

/// Paints a bar behind each number of a `LaneModel`, and a sign beside NaNs, infinities and outliers.
class LaneDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace warpglass::ui
