#pragma once

#include <QSortFilterProxyModel>

namespace warpglass::ui {

/// Sorts a `LaneModel` by number, and filters it.
class LaneFilter : public QSortFilterProxyModel {
    Q_OBJECT
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    /// The text is a comparison such as "v > 3", a lane state, the word "outlier", or text to find in any cell.
    void setFilterText(const QString& text);

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override;
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

private:
    struct Comparison {
        QString column;
        QString relation;
        double number = 0;
    };

    bool matchesText(const QModelIndex& cell) const;

    QString m_text;
    std::optional<Comparison> m_comparison;
};

} // namespace warpglass::ui
