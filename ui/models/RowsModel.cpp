#include "models/RowsModel.h"

#include "models/Colors.h"
#include "models/PlainText.h"

namespace warpglass::ui {

void RowsModel::setRows(std::vector<Row> rows) {
    const int before = rowCount();
    const auto after = static_cast<int>(rows.size());
    if (after < before) {
        beginRemoveRows({}, after, before - 1);
        m_rows.resize(rows.size());
        endRemoveRows();
    } else if (after > before) {
        beginInsertRows({}, before, after - 1);
        m_rows.insert(m_rows.end(), rows.begin() + before, rows.end());
        endInsertRows();
    }
    m_rows = std::move(rows);
    notifyAllChanged();
}

void RowsModel::muteAll() {
    for (auto& row : m_rows)
        row.muted = true;
    notifyAllChanged();
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const auto& row = m_rows[static_cast<std::size_t>(index.row())];
    const bool first = index.column() == 0;
    switch (role) {
    case Qt::DisplayRole:
        return row.cells.value(index.column());
    case Qt::ToolTipRole:
        return plainToolTip(row.toolTip.isEmpty() ? row.cells.value(index.column()) : row.toolTip);
    case Qt::DecorationRole:
        return first && !row.icon.isNull() ? row.icon : QVariant();
    case Qt::ForegroundRole:
        return row.muted ? colors().muted : QVariant();
    case Qt::CheckStateRole:
        return first && row.checked ? static_cast<int>(*row.checked ? Qt::Checked : Qt::Unchecked) : QVariant();
    default:
        return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_titles.value(section) : QVariant();
}

Qt::ItemFlags RowsModel::flags(const QModelIndex& index) const {
    const bool checkable = data(index, Qt::CheckStateRole).isValid();
    return TableModel::flags(index) | (checkable ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool RowsModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole || !data(index, role).isValid())
        return false;
    emit checkRequested(index.row(), value.toInt() == Qt::Checked);
    return true;
}

} // namespace warpglass::ui
