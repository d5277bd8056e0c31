#include "models/HistoryModel.h"

#include "client/Strings.h"
#include "models/PlainText.h"
#include "models/ValueLook.h"

namespace warpglass::ui {

void HistoryModel::setHistory(History history) {
    beginResetModel();
    m_history = std::move(history);
    for (auto& row : m_history.rows)
        row.lanes.resize(lanesPerWarp);
    endResetModel();
}

QVariant HistoryModel::data(const QModelIndex& index, int role) const {
    const auto position = static_cast<std::size_t>(index.row());
    const auto& row = m_history.rows[position];
    if (index.column() == Where)
        return role == Qt::DisplayRole
                   ? qt(row.label.empty() ? describe(SourcePlace{"", row.file, row.line}) : row.label)
                   : QVariant();
    const auto lane = static_cast<std::size_t>(index.column() - FirstLane);
    const auto& value = row.lanes[lane];
    if (role == Qt::DisplayRole)
        return value.wasRead() || value.text.empty() ? withPlainNans(qt(value.text)) : "—";
    if (role == Qt::ToolTipRole)
        return plainToolTip(value.text.empty() ? tr("This lane took no part.") : qt(value.text));
    return ValueLook{.wasRead = value.wasRead()}.data(role);
}

QVariant HistoryModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Vertical)
        return section;
    const auto lane = section - FirstLane;
    const bool listsInstructions = !m_history.rows.empty() && !m_history.rows.front().label.empty();
    return section == Where ? (listsInstructions ? tr("What") : tr("Where"))
                            : (lane == static_cast<int>(m_history.lane) ? tr("▸ Lane %1") : tr("Lane %1")).arg(lane);
}

} // namespace warpglass::ui
