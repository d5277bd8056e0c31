#include "panels/GridsPanel.h"

#include "widgets/GridProgressDelegate.h"

#include <QHeaderView>

namespace warpglass::ui {

GridsPanel::GridsPanel(Inspector& inspector) : StopView(inspector) {
    m_view->setRootIsDecorated(true);
    m_view->setExpandsOnDoubleClick(false);
    m_view->header()->moveSection(GridModel::Progress, GridModel::Arguments);
    m_view->setItemDelegateForColumn(GridModel::Progress, new GridProgressDelegate(m_view));
    tightColumn(this, {m_view});
    setFocusProxy(m_view);

    onRowChosen(m_view, this, [this](const QModelIndex& index) {
        session().setFocus({.kernel = KernelId{index.data(GridModel::KernelRole).toLongLong()}});
    });
    clear();
}

bool GridsPanel::prepare(SnapshotRequest& request) {
    request.grids = true;
    return true;
}

void GridsPanel::present(const Snapshot& snapshot) {
    const auto& gpu = session().focus().gpu;
    const auto focused =
        m_grids->setGrids(snapshot.grids, gpu ? std::optional(gpu->kernel.id) : std::nullopt, icon(Glyph::CurrentLine));
    m_view->expandAll();
    m_view->setCurrentIndex(focused);
    fitColumns(m_view);
    setEmptyText(m_view, tr("No kernel is on the GPU now."));
}

void GridsPanel::markStale() {
    m_grids->muteAll();
}

void GridsPanel::clear() {
    m_grids->setGrids({}, std::nullopt, {});
    setEmptyText(m_view, idleText(tr("the grids on the GPU, each under the one that launched it")));
}

} // namespace warpglass::ui
