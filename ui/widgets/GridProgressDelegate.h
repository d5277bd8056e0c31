#pragma once

#include <QStyledItemDelegate>

namespace warpglass::ui {

/// Draws a bar for a whole grid before a cell's text, and fills the part of it whose blocks are on the GPU.
class GridProgressDelegate final : public QStyledItemDelegate {
    Q_OBJECT
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
};

} // namespace warpglass::ui
