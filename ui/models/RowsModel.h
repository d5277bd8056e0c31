#pragma once

#include "models/TableModel.h"

#include <QIcon>

namespace warpglass::ui {

/// A short table of text, for lists that are replaced as a whole. Rows are updated in place, so the selection stays.
class RowsModel : public TableModel {
    Q_OBJECT
public:
    struct Row {
        QStringList cells;
        QIcon icon;
        QString toolTip;
        bool muted = false;
        std::optional<bool> checked;
    };

    RowsModel(QStringList titles, QObject* parent) : TableModel(parent), m_titles(std::move(titles)) {}

    void setRows(std::vector<Row> rows);
    void muteAll();

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void checkRequested(int row, bool checked);

private:
    std::size_t countRows() const override { return m_rows.size(); }
    std::size_t countColumns() const override { return static_cast<std::size_t>(m_titles.size()); }

    QStringList m_titles;
    std::vector<Row> m_rows;
};

} // namespace warpglass::ui
