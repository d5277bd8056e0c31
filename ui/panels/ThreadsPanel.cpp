#include "panels/ThreadsPanel.h"

#include "client/Strings.h"
#include "model/ShortNames.h"

namespace warpglass::ui {

ThreadsPanel::ThreadsPanel(Inspector& inspector) : StopView(inspector) {
    tightColumn(this, {m_view});
    setFocusProxy(m_view);
    onRowChosen(m_view, this, [this](const QModelIndex& index) {
        const auto& group = m_groups.at(static_cast<std::size_t>(index.row()));
        session().setFocus({.kernel = group.kernel, .block = group.block, .thread = group.thread});
    });
    clear();
}

void ThreadsPanel::readSeparately() {
    session().snapshot({.groups = true}, this, [this](const Snapshot& snapshot) { present(snapshot); });
}

void ThreadsPanel::present(const Snapshot& snapshot) {
    const auto count = [](std::uint64_t number) { return QLocale().toString(static_cast<qulonglong>(number)); };
    m_groups = snapshot.groups;
    std::vector<RowsModel::Row> rows;
    for (const auto& group : m_groups) {
        rows.push_back({.cells = {qt(describePlace(group)), count(group.threads), count(group.blocks),
                                  qt(shortened(group.kernelName)),
                                  qt(describe(GpuThread{group.kernel, group.block, group.thread}))},
                        .icon = icon(group.isAtBarrier ? Glyph::Pause : Glyph::Blank),
                        .toolTip = qt(group.place.function + '\n' + group.place.file)});
    }
    m_rows->setRows(std::move(rows));
    fitColumns(m_view);
    setEmptyText(m_view, tr("No kernel is on the GPU now."));
}

void ThreadsPanel::markStale() {
    m_rows->muteAll();
}

void ThreadsPanel::clear() {
    m_rows->setRows({});
    setEmptyText(m_view, idleText(tr("all threads on the GPU, grouped by where they are")));
}

} // namespace warpglass::ui
