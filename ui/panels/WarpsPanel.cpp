#include "panels/WarpsPanel.h"

#include "base/Text.h"
#include "client/Strings.h"

#include <QCheckBox>
#include <QEvent>
#include <QHeaderView>
#include <QSplitter>
#include <span>

namespace warpglass::ui {

WarpsPanel::WarpsPanel(Inspector& inspector) : StopView(inspector) {
    auto* halves = new QSplitter;
    halves->addWidget(m_view);
    halves->addWidget(m_laneList);
    halves->setSizes({3200, 1800});
    m_laneList->setTextElideMode(Qt::ElideLeft);
    tightColumn(this, {controls(), {halves, 1}});
    setFocusProxy(m_view);

    connect(m_view, &WarpMapView::chosen, this, [this](const GpuThread& thread) {
        session().setFocus({.kernel = thread.kernel, .block = thread.block, .thread = thread.thread});
    });
    onRowChosen(m_laneList, this, [this](const QModelIndex& index) {
        session().setFocus({.thread = m_lanes.at(static_cast<std::size_t>(index.row())).thread});
    });
    clear();
}

QLayout* WarpsPanel::controls() {
    auto* strips = new QCheckBox(tr("Lanes"));
    strips->setObjectName("warpStrips");
    strips->setToolTip(tr("A lane is tall while it is active, low while it waits, and missing once it has exited."));
    strips->setChecked(true);
    auto* fit = new QCheckBox(tr("Fit all"));
    fit->setObjectName("warpFit");
    fit->setToolTip(tr("When there are many warps, show each as a small square. A ready warp is then violet if it is "
                       "on another line than most."));
    fit->setChecked(true);
    connect(fit, &QCheckBox::toggled, m_view, &WarpMapView::setFitsAll);
    m_filter->setClearButtonEnabled(true);
    auto* row = controlRow({m_grouping, fit, strips, {m_filter, 1}});
    for (const auto state :
         {WarpState::AtBreakpoint, WarpState::AtBarrier, WarpState::Diverged, WarpState::Faulted, WarpState::Running}) {
        auto* button = m_counts[state] = new QToolButton;
        button->setAutoRaise(true);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setToolTip(tr("Show only these, or all again"));
        connect(button, &QToolButton::clicked, this, [this, word = stateText(state).section(' ', -1)] {
            m_filter->setText(m_filter->text() == word ? QString() : word);
        });
        row->addWidget(button);
    }
    connect(strips, &QCheckBox::toggled, m_view, &WarpMapView::setShowsLanes);
    connect(m_grouping, &QComboBox::activated, this, &WarpsPanel::showMap);
    connect(m_filter, &QLineEdit::textChanged, this, &WarpsPanel::showMap);
    return row;
}

void WarpsPanel::readSeparately() {
    session().snapshot({.warps = m_revision != session().revision(), .lanes = true}, this,
                       [this](const Snapshot& snapshot) { present(snapshot); });
}

void WarpsPanel::present(const Snapshot& snapshot) {
    if (snapshot.warps) {
        m_map = std::make_shared<const WarpMap>(*snapshot.warps);
        m_revision = session().revision();
        showMap();
        showCounts();
    }
    const auto& gpu = session().focus().gpu;
    setStale(false);
    m_view->setFocused(gpu ? std::optional(gpu->id()) : std::nullopt);

    m_lanes = snapshot.lanes;
    std::vector<RowsModel::Row> rows;
    int focused = 0;
    for (const auto& lane : m_lanes) {
        const bool isFocused = gpu && gpu->thread == lane.thread;
        focused = isFocused ? static_cast<int>(lane.lane) : focused;
        rows.push_back({.cells = {QString::number(lane.lane), qt(toString(lane.thread)),
                                  qt(lane.exception.empty() ? describe(lane.state) : lane.exception),
                                  qt(describe(lane.place)), lane.address != 0 ? qt(toHex(lane.address)) : ""},
                        .icon = icon(isFocused ? Glyph::CurrentLine : Glyph::Blank),
                        .muted = lane.state != LaneState::Active});
    }
    m_laneRows->setRows(std::move(rows));
    fitColumns(m_laneList);
    // A long file name loses its start, so that the line's number stays in view.
    constexpr int where = 3;
    const int room = m_laneList->viewport()->width() - m_laneList->header()->sectionPosition(where);
    m_laneList->setColumnWidth(where, std::min(m_laneList->columnWidth(where), std::max(room, 80)));
    m_laneList->scrollTo(m_laneRows->index(focused, 0));
    setEmptyText(m_laneList, tr("Choose a warp to see its lanes."));
}

void WarpsPanel::showMap() {
    if (!m_map)
        return;
    auto groups = groupWarps(*m_map, m_grouping->currentIndex() == 0 ? WarpGrouping::ByBlock : WarpGrouping::BySm,
                             m_filter->text());
    m_view->setEmptyText(!groups                 ? qt(groups.error().message)
                         : m_map->blocks.empty() ? tr("No kernel is on the GPU now.")
                                                 : tr("No warp matches the filter."));
    m_view->setWarps(m_map, groups ? std::move(*groups) : std::vector<WarpGroup>());
    const auto& gpu = session().focus().gpu;
    m_view->setFocused(gpu ? std::optional(gpu->id()) : std::nullopt);
}

void WarpsPanel::showCounts() {
    std::map<WarpState, int> counts;
    for (const auto& block : m_map ? std::span(m_map->blocks) : std::span<const ResidentBlock>()) {
        for (const auto& warp : block.warps) {
            ++counts[warp.state];
            counts[WarpState::Diverged] += warp.state != WarpState::Diverged && warp.inactive != 0 ? 1 : 0;
        }
    }
    for (const auto& [state, button] : m_counts) {
        button->setIcon(WarpMapView::swatch(state));
        button->setText(tr("%L1 %2").arg(counts[state]).arg(stateText(state)));
        button->setVisible(counts[state] > 0);
    }
}

void WarpsPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        showCounts();
}

void WarpsPanel::setStale(bool isStale) {
    m_view->setStale(isStale);
    for (const auto& [state, button] : m_counts)
        setMuted(button, isStale);
}

void WarpsPanel::markStale() {
    setStale(true);
    m_laneRows->muteAll();
}

void WarpsPanel::clear() {
    m_map.reset();
    m_revision.reset();
    m_view->setWarps(nullptr, {});
    m_view->setFocused(std::nullopt);
    m_view->setEmptyText(idleText(tr("all warps on the GPU")));
    m_laneRows->setRows({});
    setEmptyText(m_laneList, {});
    showCounts();
}

} // namespace warpglass::ui
