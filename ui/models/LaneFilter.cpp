#include "models/LaneFilter.h"

#include "models/LaneModel.h"

#include <QRegularExpression>
#include <cmath>

namespace warpglass::ui {
namespace {

bool holds(double value, const QString& relation, double number) {
    if (relation == "!=")
        return value != number;
    return (relation.contains('=') && value == number) || (relation.contains('<') && value < number) ||
           (relation.contains('>') && value > number);
}

} // namespace

void LaneFilter::setFilterText(const QString& text) {
    static const QRegularExpression comparison(R"(^(.*[^\s<>=!])\s*(<=|>=|==|!=|<|>|=)\s*([^\s<>=]+)$)");
    m_text = text.trimmed();
    m_comparison.reset();
    const auto match = comparison.match(m_text);
    if (const auto number = numericValue(match.captured(3).toStdString()))
        m_comparison = {match.captured(1), match.captured(2), *number};
    invalidateFilter();
}

bool LaneFilter::filterAcceptsRow(int row, const QModelIndex& /*parent*/) const {
    const auto* lanes = sourceModel();
    // The search starts at the right, so that an expression named "lane" wins over the fixed column of that title.
    for (int column = lanes->columnCount() - 1; column >= 0; --column) {
        const auto cell = lanes->index(row, column);
        const auto title = lanes->headerData(column, Qt::Horizontal).toString();
        const auto sensitivity = column < LaneModel::FirstExpression ? Qt::CaseInsensitive : Qt::CaseSensitive;
        if (m_comparison && title.compare(m_comparison->column, sensitivity) == 0) {
            const auto number = cell.data(LaneModel::NumberRole);
            return number.isValid() && holds(number.toDouble(), m_comparison->relation, m_comparison->number);
        }
        if (!m_comparison && matchesText(cell))
            return true;
    }
    return false;
}

bool LaneFilter::matchesText(const QModelIndex& cell) const {
    if (m_text.compare("outlier", Qt::CaseInsensitive) == 0)
        return cell.data(LaneModel::AnomalyRole).toInt() != static_cast<int>(Anomaly::None);
    const auto text = cell.data(LaneModel::PlainRole).toString();
    // A state must match from its start, or else "active" would also find "inactive".
    return cell.column() == LaneModel::StateColumn ? text.startsWith(m_text, Qt::CaseInsensitive)
                                                   : text.contains(m_text, Qt::CaseInsensitive);
}

bool LaneFilter::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    // Numbers sort first, then NaNs, then text.
    const auto key = [](const QModelIndex& cell) {
        const auto number = cell.data(LaneModel::NumberRole);
        if (!number.isValid())
            return std::tuple(2, 0.0, cell.data(LaneModel::PlainRole).toString());
        const bool isNan = std::isnan(number.toDouble());
        return std::tuple(isNan ? 1 : 0, isNan ? 0.0 : number.toDouble(), QString());
    };
    return key(left) < key(right);
}

} // namespace warpglass::ui
