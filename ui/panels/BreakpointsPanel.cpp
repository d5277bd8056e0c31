#include "panels/BreakpointsPanel.h"

#include "client/Strings.h"
#include "dialogs/BreakpointDialog.h"
#include "model/ShortNames.h"

#include <QHeaderView>

namespace warpglass::ui {

BreakpointsPanel::BreakpointsPanel(client::BreakpointList& breakpoints, const QList<QAction*>& adders)
    : m_breakpoints(breakpoints) {
    m_view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    const int digit = fontMetrics().horizontalAdvance('0');
    m_view->header()->resizeSection(0, 27 * digit);
    m_view->header()->resizeSection(1, 38 * digit);
    m_view->header()->resizeSection(2, 6 * digit);
    setEmptyText(m_view, tr("Click in the margin beside a line of source, or press F9, to set a breakpoint."));
    setFocusProxy(m_view);

    auto* edit = localAction(m_view, tr("Edit…"), Qt::Key_F2,
                             [this] { editBreakpoint(this, m_breakpoints, selected().front()); });
    auto* remove = localAction(m_view, tr("Delete"), QKeySequence::Delete, [this] {
        for (const auto& breakpoint : selected())
            m_breakpoints.remove(breakpoint.id);
    });
    const auto enable = [this, edit, remove] {
        edit->setEnabled(selected().size() == 1);
        remove->setEnabled(!selected().empty());
    };
    auto* controls = controlRow();
    for (auto* action : adders + QList<QAction*>{edit, remove})
        controls->addWidget(actionButton(action));
    controls->insertStretch(static_cast<int>(adders.size()));
    tightColumn(this, {controls, m_view});

    connect(&breakpoints, &client::BreakpointList::changed, this, &BreakpointsPanel::refresh);
    connect(&breakpoints, &client::BreakpointList::changed, this, enable);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
    connect(m_view, &QTreeView::activated, this, &BreakpointsPanel::reveal);
    connect(m_rows, &RowsModel::checkRequested, this, [this](int row, bool checked) {
        auto breakpoint = m_breakpoints.all().at(static_cast<std::size_t>(row));
        breakpoint.enabled = checked;
        m_breakpoints.update(breakpoint);
    });
    refresh();
    enable();
}

void BreakpointsPanel::refresh() {
    std::vector<RowsModel::Row> rows;
    for (const auto& breakpoint : m_breakpoints.all()) {
        const auto look = lookOf(breakpoint, m_breakpoints);
        const auto* status = m_breakpoints.status(breakpoint.id);
        rows.push_back(
            {.cells = {qt(shortened(describePlace(breakpoint))), look.limits,
                       status != nullptr ? QString::number(status->hits) : "",
                       look.reason.isEmpty() ? look.state : look.state + ". " + look.reason},
             .icon = icon(look.marker),
             .toolTip = (qt(breakpoint.kind == BreakpointKind::Line ? breakpoint.file : breakpoint.function) + '\n' +
                         look.toolTip())
                            .trimmed(),
             .muted = !breakpoint.enabled,
             .checked = breakpoint.enabled});
    }
    m_rows->setRows(std::move(rows));
}

std::vector<Breakpoint> BreakpointsPanel::selected() const {
    std::vector<Breakpoint> chosen;
    for (const auto& index : m_view->selectionModel()->selectedRows()) {
        if (index.row() < std::ssize(m_breakpoints.all()))
            chosen.push_back(m_breakpoints.all()[static_cast<std::size_t>(index.row())]);
    }
    return chosen;
}

void BreakpointsPanel::reveal(const QModelIndex& index) {
    const auto& breakpoint = m_breakpoints.all().at(static_cast<std::size_t>(index.row()));
    const auto* status = m_breakpoints.status(breakpoint.id);
    if (breakpoint.kind == BreakpointKind::Line)
        emit placeActivated(qt(breakpoint.file), breakpoint.line);
    else if (status != nullptr && !status->file.empty())
        emit placeActivated(qt(status->file), status->line);
    else
        editBreakpoint(this, m_breakpoints, breakpoint);
}

} // namespace warpglass::ui
