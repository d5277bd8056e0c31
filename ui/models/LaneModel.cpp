#include "models/LaneModel.h"

#include "client/Strings.h"
#include "models/PlainText.h"
#include "models/ValueLook.h"

#include <QFont>
#include <cmath>

namespace warpglass::ui {

void LaneModel::prepare(const Focus& focus, unsigned revision, LaneScope scope,
                        const std::vector<std::string>& expressions) {
    const auto& gpu = *focus.gpu;
    const auto threads = static_cast<unsigned>(volume(gpu.kernel.blockDim));
    const unsigned first = scope == LaneScope::Block ? 0 : warpOf(gpu.thread, gpu.kernel.blockDim) * lanesPerWarp;
    const unsigned count = scope == LaneScope::Block ? threads : std::min(lanesPerWarp, threads - first);
    m_changes.setContext(revision, focus);
    m_focused = gpu.thread;
    if (first == m_firstPosition && count == m_rows.size() && expressions == m_expressions && gpu.block == m_block &&
        gpu.kernel.id == m_kernel)
        return setStale(true);

    beginResetModel();
    m_expressions = expressions;
    m_scales.assign(expressions.size(), {});
    m_kernel = gpu.kernel.id;
    m_block = gpu.block;
    m_firstPosition = first;
    m_rows.clear();
    for (unsigned position = first; position < first + count; ++position)
        m_rows.push_back({.lane = {threadAt(position, gpu.kernel.blockDim), position}});
    endResetModel();
}

void LaneModel::addRows(const std::vector<LaneRow>& rows) {
    for (const auto& lane : rows) {
        if (lane.position - m_firstPosition >= m_rows.size() || lane.values.size() != m_expressions.size())
            continue;
        auto& row = m_rows[lane.position - m_firstPosition] = {.lane = lane, .read = true, .fresh = true};
        for (std::size_t column = 0; column < lane.values.size(); ++column) {
            const auto& value = lane.values[column];
            row.cells.push_back({value.wasRead() ? numericValue(value.text) : std::nullopt,
                                 m_changes.note(lane.thread, m_expressions[column], value)});
        }
    }
    for (std::size_t column = 0; column < m_scales.size(); ++column) {
        std::vector<double> numbers;
        for (const auto& row : m_rows) {
            if (row.fresh && row.cells[column].number)
                numbers.push_back(*row.cells[column].number);
        }
        m_scales[column] = ColumnScale(std::move(numbers));
    }
    notifyAllChanged();
}

void LaneModel::setFocusedThread(const ThreadIdx& thread) {
    m_focused = thread;
    notifyAllChanged();
}

void LaneModel::setStale(bool isStale) {
    for (auto& row : m_rows)
        row.fresh = !isStale && row.read;
    notifyAllChanged();
}

void LaneModel::clear(const std::vector<std::string>& expressions) {
    beginResetModel();
    m_rows.clear();
    m_expressions = expressions;
    m_scales.assign(expressions.size(), {});
    endResetModel();
}

std::optional<ThreadIdx> LaneModel::livingThreadAt(int row) const {
    const auto& found = m_rows.at(static_cast<std::size_t>(row));
    return found.read && found.lane.state != LaneState::Exited ? std::optional(found.lane.thread) : std::nullopt;
}

int LaneModel::focusedRow() const {
    const auto found = std::ranges::find_if(m_rows, [&](const Row& row) { return row.lane.thread == m_focused; });
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

QVariant LaneModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const auto& row = m_rows[static_cast<std::size_t>(index.row())];
    if (role == PlainRole)
        return plainText(row, index.column());
    if (index.column() < FirstExpression)
        return placeData(row, index.column(), role);
    if (!row.read)
        return role == Qt::DisplayRole ? "…" : QVariant();
    return valueData(row, static_cast<std::size_t>(index.column() - FirstExpression), role);
}

QString LaneModel::plainText(const Row& row, int column) const {
    if (column == ThreadColumn)
        return '(' + qt(toString(row.lane.thread)) + ')';
    if (column == LaneColumn)
        return QString::number(row.lane.position % lanesPerWarp);
    if (!row.read)
        return {};
    if (column == StateColumn)
        return qt(describe(row.lane.state));
    if (row.lane.state == LaneState::Exited)
        return {};
    if (column == LineColumn)
        return row.lane.line > 0 ? QString::number(row.lane.line) : QString();

    return withPlainNans(qt(row.lane.values[static_cast<std::size_t>(column - FirstExpression)].markedText()));
}

QVariant LaneModel::placeData(const Row& row, int column, int role) const {
    const auto state = row.lane.state;
    switch (role) {
    case Qt::DisplayRole:
        if (column == ThreadColumn)
            return (row.lane.thread == m_focused ? "▶ " : "") + plainText(row, column);
        if (column == StateColumn && row.read)
            return (state == LaneState::Active     ? "● "
                    : state == LaneState::Inactive ? "○ "
                                                   : "× ") +
                   plainText(row, column);
        return plainText(row, column);
    case NumberRole:
        if (column == StateColumn || (column == LineColumn && row.lane.line == 0))
            return {};
        return static_cast<double>(column == LineColumn   ? static_cast<unsigned>(row.lane.line)
                                   : column == LaneColumn ? row.lane.position % lanesPerWarp
                                                          : row.lane.position);
    case Qt::BackgroundRole:
        return row.lane.thread == m_focused ? colors().currentLine : QVariant();
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter | (column == StateColumn ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    case Qt::ForegroundRole:
        if (!row.fresh || state != LaneState::Active)
            return colors().muted;
        return column == StateColumn ? colors().good : QVariant();
    case Qt::ToolTipRole:
        if (column == StateColumn && state == LaneState::Inactive)
            return tr("This lane waits while its warp runs another branch.");
        return plainToolTip(column == LineColumn ? qt(row.lane.file)
                                                 : tr("Warp %1 of its block").arg(row.lane.position / lanesPerWarp));
    default:
        return {};
    }
}

QVariant LaneModel::valueData(const Row& row, std::size_t expression, int role) const {
    const auto& value = row.lane.values[expression];
    const auto& cell = row.cells[expression];
    const bool measured = row.fresh && cell.number;
    const auto anomaly = measured ? m_scales[expression].anomalyOf(*cell.number) : Anomaly::None;
    const bool changed = row.fresh && cell.changed;
    switch (role) {
    case Qt::DisplayRole:
        if (row.lane.state == LaneState::Exited)
            return "—";
        if (!value.wasRead())
            return value.text.starts_with("No symbol ") ? tr("not in scope") : qt(value.text);
        return plainText(row, FirstExpression + static_cast<int>(expression));
    case NumberRole:
        return cell.number ? *cell.number : QVariant();
    case FractionRole: {
        // An address or a bit pattern is not a quantity, so it gets no bar.
        const auto fraction =
            measured && !value.text.starts_with("0x") ? m_scales[expression].fractionOf(*cell.number) : std::nullopt;
        return fraction ? *fraction : QVariant();
    }
    case AnomalyRole:
        return static_cast<int>(anomaly);
    case Qt::TextAlignmentRole:
        return (Qt::AlignVCenter |
                (cell.number || row.lane.state == LaneState::Exited ? Qt::AlignRight : Qt::AlignLeft))
            .toInt();
    case Qt::ForegroundRole:
        if (anomaly != Anomaly::None)
            return anomaly == Anomaly::NotFinite ? colors().danger : colors().caution;
        if (changed)
            return colors().changed;
        return row.fresh && value.wasRead() && row.lane.state == LaneState::Active ? QVariant() : colors().muted;
    case Qt::FontRole: {
        QFont font;
        font.setItalic(!value.wasRead());
        font.setBold(changed || anomaly != Anomaly::None);
        return font;
    }
    case Qt::ToolTipRole:
        return plainToolTip(
            qt(value.text) + (changed ? tr("\nIt has changed since it was last shown.") : "") +
            (anomaly == Anomaly::Low || anomaly == Anomaly::High ? tr("\nFar from the other lanes' values.") : ""));
    default:
        return {};
    }
}

QVariant LaneModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const auto title = section < FirstExpression
                           ? QStringList{tr("Thread"), tr("Lane"), tr("State"), tr("Line")}[section]
                           : qt(m_expressions[static_cast<std::size_t>(section - FirstExpression)]);
    if (role == Qt::DisplayRole || role == PlainRole)
        return title;
    return role == Qt::ToolTipRole ? plainToolTip(title) : QVariant();
}

} // namespace warpglass::ui
