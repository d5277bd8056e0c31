#pragma once

#include "client/export/ArrayData.h"

#include <QAbstractTableModel>

namespace warpglass::ui {

/// An array's elements. A single row wraps after ten. A view cannot take millions of rows or columns, so the table is
/// of a window, which `reveal` moves.
class ArrayTable final : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setArray(std::shared_ptr<const client::ArrayData> array);
    QModelIndex reveal(std::uint64_t element);
    std::optional<std::uint64_t> elementAt(const QModelIndex& index) const;
    bool isWhole() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const client::ArrayData> m_array;
    std::uint64_t m_rows = 0;
    std::uint64_t m_columns = 0;
    std::uint64_t m_firstRow = 0;
    std::uint64_t m_firstColumn = 0;
};

} // namespace warpglass::ui
