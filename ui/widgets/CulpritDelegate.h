#pragma once

#include <QStyledItemDelegate>

namespace warpglass::ui {

/// Draws a wavy line under the part of an expression that is wrong, and completes names while one is edited.
class CulpritDelegate final : public QStyledItemDelegate {
    Q_OBJECT
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace warpglass::ui
