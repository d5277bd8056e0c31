#pragma once

#include "models/HeatMap.h"

#include <QWidget>

namespace warpglass::ui {

class Histogram;
class RowsModel;

/// A heat map's histogram, extremes and counts. Choosing a row emits the index of the first value of that kind.
class Figures final : public QWidget {
    Q_OBJECT

public:
    /// The titles label the count of missing values and the count of all values.
    Figures(const char* name, QString absentTitle, QString totalTitle);

    void setMap(const std::shared_ptr<const HeatMap>& map);

signals:
    void chosen(std::uint64_t index);

private:
    QString m_absentTitle;
    QString m_totalTitle;
    Histogram* m_histogram;
    RowsModel* m_rows;
    std::vector<std::optional<std::uint64_t>> m_examples;
};

} // namespace warpglass::ui
