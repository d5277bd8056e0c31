#pragma once

#include <QAbstractTableModel>
#include <optional>

namespace warpglass::ui {

/// The base of the flat tables. A subclass gives its size, and this class reports no rows or columns below a cell.
class TableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex& parent = {}) const final {
        return parent.isValid() ? 0 : static_cast<int>(countRows());
    }
    int columnCount(const QModelIndex& parent = {}) const final {
        return parent.isValid() ? 0 : static_cast<int>(countColumns());
    }

protected:
    /// Tells the views that every cell has changed, and so has the given header, if any.
    void notifyAllChanged(std::optional<Qt::Orientation> header = {}) {
        if (rowCount() == 0)
            return;
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        if (header)
            emit headerDataChanged(*header, 0, (header == Qt::Vertical ? rowCount() : columnCount()) - 1);
    }

private:
    virtual std::size_t countRows() const = 0;
    virtual std::size_t countColumns() const = 0;
};

} // namespace warpglass::ui
