#include "panels/WarpWatchPanel.h"

#include "client/Strings.h"
#include "client/files/Saving.h"
#include "dialogs/FileDialogs.h"
#include "widgets/LaneDelegate.h"
#include "widgets/NameFields.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>

namespace warpglass::ui {

WarpWatchPanel::WarpWatchPanel(Inspector& inspector, client::Profile& profile)
    : StopView(inspector), m_profile(profile) {
    m_filter.setSourceModel(&m_lanes);
    setUpTable();
    tightColumn(this, {buildControls(), m_table});
    connect(&profile, &client::Profile::changed, this, &WarpWatchPanel::followProfile);
    followProfile();
    clear();
}

void WarpWatchPanel::setUpTable() {
    m_table->setObjectName("lanes");
    m_table->setModel(&m_filter);
    m_table->setItemDelegate(new LaneDelegate(this));
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setShowGrid(false);
    m_table->setTabKeyNavigation(false);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setContextMenuPolicy(Qt::CustomContextMenu);
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(LaneModel::ThreadColumn, Qt::AscendingOrder);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);

    m_copy = localAction(m_table, tr("Copy"), QKeySequence::Copy, [this] { copy(); });
    m_export = localAction(m_table, tr("Export CSV…"), {}, [this] { exportCsv(); });
    m_export->setObjectName("exportCsv");
    localAction(m_table, tr("Remove Column"), QKeySequence::Delete,
                [this] { removeColumn(m_table->currentIndex().column()); });
    connect(m_table, &QTableView::activated, this, &WarpWatchPanel::focusRow);
    connect(m_table, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (QGuiApplication::keyboardModifiers() == Qt::NoModifier)
            focusRow(index);
    });
    connect(m_table->horizontalHeader(), &QWidget::customContextMenuRequested, this, &WarpWatchPanel::showColumnMenu);
    connect(&m_filter, &QAbstractItemModel::modelReset, this, &WarpWatchPanel::sizeColumns);
}

QLayout* WarpWatchPanel::buildControls() {
    setFocusProxy(m_input);
    completeExpressions(m_input);
    connect(m_input, &QLineEdit::returnPressed, this, [this] {
        m_profile.addWarpWatch(m_input->text());
        m_input->clear();
    });
    connect(m_scopeBox, &QComboBox::activated, this, [this](int index) {
        m_profile.edit(
            [&](auto& settings) { settings.layout.warpWatchScope = index == 0 ? LaneScope::Warp : LaneScope::Block; });
    });
    auto* filter = lineEdit("laneFilter", tr("Filter: v > 3, nan, outlier, active"));
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, &m_filter, &LaneFilter::setFilterText);
    return controlRow({{m_input, 4}, m_scopeBox, {filter, 3}, actionButton(m_copy), actionButton(m_export)});
}

void WarpWatchPanel::followProfile() {
    const auto scope =
        m_profile.settings().layout.warpWatchScope == LaneScope::Block ? LaneScope::Block : LaneScope::Warp;
    if (m_chosen == m_profile.setup().warpWatch && m_scope == scope)
        return;
    m_chosen = m_profile.setup().warpWatch;
    m_scope = scope;
    m_scopeBox->setCurrentIndex(scope == LaneScope::Warp ? 0 : 1);
    clear();
    requestRefresh();
}

void WarpWatchPanel::readSeparately() {
    if (session().focus().gpu)
        return read(m_chosen);
    clear();
    setEmptyText(m_table,
                 tr("The focus is on the host. Stop in a kernel, or choose one in the toolbar, to see its lanes."));
}

/// If there are no expressions, the agent picks some locals itself, which saves a round trip.
void WarpWatchPanel::read(const std::vector<std::string>& expressions) {
    const auto& focus = session().focus();
    const auto& gpu = *focus.gpu;
    const auto warp =
        m_scope == LaneScope::Warp ? std::optional(warpOf(gpu.thread, gpu.kernel.blockDim)) : std::nullopt;
    const Reading wanted{session().revision(), gpu.kernel.id,     gpu.block,  warp,
                         focus.frame.function, focus.frame.level, expressions};
    m_confirmed = true;
    if (std::exchange(m_reading, wanted) == wanted && m_complete) {
        m_lanes.setStale(false);
        m_lanes.setFocusedThread(gpu.thread);
    } else {
        m_complete = false;
        const auto prepareRows = [this](const std::vector<std::string>& columns) {
            m_lanes.prepare(session().focus(), session().revision(), m_scope, columns);
        };
        if (!expressions.empty())
            prepareRows(expressions);
        session().readLanes({.expressions = expressions, .scope = m_scope, .plainLocals = expressions.empty()}, this,
                            {.rows = [this](const auto& rows) { m_lanes.addRows(rows); },
                             .finished =
                                 [this](bool complete) {
                                     m_complete = complete;
                                     updateControls();
                                     widenColumns();
                                     revealFocus();
                                 },
                             .expressions = prepareRows});
    }
    setEmptyText(m_table, tr("No lane matches the filter."));
    updateControls();
    revealFocus();
}

/// Scrolls to the focused row, but only once for each thread, so that a step does not undo the user's scrolling.
void WarpWatchPanel::revealFocus() {
    const auto& gpu = session().focus().gpu;
    const auto index = m_filter.mapFromSource(m_lanes.index(m_lanes.focusedRow(), std::max(0, m_table->columnAt(0))));
    if (!gpu || !index.isValid() || m_revealed == gpu->id())
        return;
    m_table->doItemsLayout();
    if (!m_table->viewport()->rect().contains(m_table->visualRect(index).bottomLeft()))
        m_table->scrollTo(index, QAbstractItemView::PositionAtCenter);
    if (m_complete)
        m_revealed = gpu->id();
}

void WarpWatchPanel::markStale() {
    m_confirmed = false;
    m_lanes.setStale(true);
    updateControls();
}

void WarpWatchPanel::clear() {
    m_complete = false;
    m_revealed.reset();
    m_lanes.clear(m_chosen);
    setEmptyText(m_table, idleText(tr("variables across a warp or a block")));
    updateControls();
}

void WarpWatchPanel::updateControls() {
    m_input->setPlaceholderText(!m_chosen.empty() ? tr("Add a column, such as v or y[i]")
                                : m_complete && m_lanes.expressions().empty()
                                    ? tr("No plain locals here; their names need -G. Add a column")
                                    : tr("Replace the locals with a column of your own, such as y[i]"));
    m_copy->setEnabled(isComplete());
    m_export->setEnabled(isComplete());
}

void WarpWatchPanel::sizeColumns() {
    const int digit = fontMetrics().horizontalAdvance('0');
    const QList<int> placeWidths{14, 7, 12, 7};
    for (int column = 0; column < m_lanes.columnCount(); ++column) {
        const int title = m_table->horizontalHeader()->sectionSizeHint(column);
        m_table->setColumnWidth(column, std::max(placeWidths.value(column, 17) * digit, std::min(title, 40 * digit)));
    }
}

void WarpWatchPanel::widenColumns() {
    const int widest = 45 * fontMetrics().horizontalAdvance('0');
    for (int column = LaneModel::FirstExpression; column < m_lanes.columnCount(); ++column) {
        const auto text = m_lanes.index(m_lanes.focusedRow(), column).data().toString();
        const int needed = std::min(fontMetrics().horizontalAdvance(text) * 9 / 8 + 32, widest);
        m_table->setColumnWidth(column, std::max(m_table->columnWidth(column), needed));
    }
}

void WarpWatchPanel::focusRow(const QModelIndex& index) {
    if (const auto thread = m_lanes.livingThreadAt(m_filter.mapToSource(index).row()))
        session().setFocus({.block = m_lanes.block(), .thread = thread});
}

void WarpWatchPanel::showColumnMenu(const QPoint& position) {
    const int column = m_table->horizontalHeader()->logicalIndexAt(position);
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Remove Column"), this, [this, column] { removeColumn(column); })
        ->setEnabled(column >= LaneModel::FirstExpression);
    menu->addAction(tr("Show the Locals"), this,
                    [this] { m_profile.editSetup([](client::FileSetup& setup) { setup.warpWatch.clear(); }); });
    menu->popup(m_table->horizontalHeader()->mapToGlobal(position));
}

void WarpWatchPanel::removeColumn(int column) {
    // The columns may have changed while the menu was open.
    if (column < LaneModel::FirstExpression || column >= m_lanes.columnCount())
        return;
    auto remaining = m_lanes.expressions();
    remaining.erase(remaining.begin() + (column - LaneModel::FirstExpression));
    m_profile.editSetup([&](client::FileSetup& setup) { setup.warpWatch = remaining; });
}

/// Returns the given rows as text. An empty list stands for all rows that pass the filter.
QString WarpWatchPanel::exported(QList<int> rows, ExportFormat format) const {
    if (rows.isEmpty()) {
        rows.resize(m_filter.rowCount());
        std::iota(rows.begin(), rows.end(), 0);
    }
    std::sort(rows.begin(), rows.end());
    return exportLanes(m_filter, rows, m_lanes.block(), format);
}

void WarpWatchPanel::copy() {
    QList<int> rows;
    for (const auto& index : m_table->selectionModel()->selectedRows())
        rows << index.row();
    copyToClipboard(exported(rows, ExportFormat::TabSeparated));
}

void WarpWatchPanel::exportCsv() {
    const auto bytes = exported({}, ExportFormat::Csv).toUtf8();
    chooseNewFile(this, tr("Export Warp Watch"), "warp-watch.csv", [this, bytes](const QString& path) {
        if (const auto saved = client::saveFile(path, bytes); !saved)
            emit refused(tr("%1 cannot be written: %2.").arg(path, qt(saved.error().message)));
    });
}

} // namespace warpglass::ui
