#include "panels/FaultPanel.h"

#include "client/Strings.h"
#include "model/ShortNames.h"

#include <QSplitter>
#include <QTimer>

namespace warpglass::ui {

using client::DebugSession;

FaultPanel::FaultPanel(DebugSession& session) {
    m_heading->setMargin(6);
    m_heading->setWordWrap(true);
    m_heading->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* halves = new QSplitter;
    halves->addWidget(m_laneView);
    halves->addWidget(m_chainView);
    halves->setSizes({600, 400});
    tightColumn(this, {m_heading, {halves, 1}});
    setFocusProxy(m_laneView);

    onRowChosen(m_chainView, this, [this](const QModelIndex& index) {
        if (const auto& place = m_stop.fault->chain.at(static_cast<std::size_t>(index.row())); !place.file.empty())
            emit placeActivated(qt(place.file), place.line);
    });
    onRowChosen(m_laneView, this, [this, &session](const QModelIndex& index) {
        if (const auto& gpu = m_stop.focus.gpu) {
            session.setFocus({.kernel = gpu->kernel.id,
                              .block = gpu->block,
                              .thread = m_stop.fault->lanes.at(static_cast<std::size_t>(index.row())).thread});
        }
    });
    connect(&session, &DebugSession::stopped, this, &FaultPanel::present);
    connect(&session, &DebugSession::stateChanged, this, [this] {
        if (m_stop.fault)
            present({});
    });
    present({});
}

void FaultPanel::present(const Stop& stop) {
    m_stop = stop;
    const auto fault = stop.fault.value_or(Fault{});
    m_heading->setVisible(stop.fault.has_value());
    m_chainView->setVisible(stop.fault.has_value());
    m_heading->setText(fault.instruction.empty()
                           ? qt(fault.exception)
                           : tr("%1, from the instruction   %2").arg(qt(fault.exception), qt(fault.instruction)));
    std::vector<RowsModel::Row> calls;
    for (const auto& place : fault.chain)
        calls.push_back({.cells = {qt(shortened(place.function)),
                                   place.file.empty() ? tr("no line information") : qt(describe(place))},
                         .toolTip = qt(place.function + '\n' + place.file).trimmed(),
                         .muted = place.file.empty()});
    m_chain->setRows(std::move(calls));
    std::vector<RowsModel::Row> lanes;
    for (const auto& lane : fault.lanes)
        lanes.push_back({.cells = {qt(toString(lane.thread)), qt(lane.address), qt(lane.remark)},
                         .icon = icon(lane.isBad ? Glyph::Error : Glyph::Blank)});
    m_lanes->setRows(std::move(lanes));
    setEmptyText(m_laneView, stop.fault
                                 ? tr("This fault has no addresses to show.")
                                 : tr("When a kernel faults, its instruction and each lane's address appear here."));
    const auto focused = std::ranges::find_if(fault.lanes, [&](const Fault::Lane& each) {
        return each.isBad && stop.focus.gpu && each.thread == stop.focus.gpu->thread;
    });
    const auto bad = focused != fault.lanes.end() ? focused : std::ranges::find_if(fault.lanes, &Fault::Lane::isBad);
    m_laneView->setCurrentIndex(m_lanes->index(static_cast<int>(bad - fault.lanes.begin()), 0));
    // The columns are fitted later, once the panel has been opened and has its size.
    QTimer::singleShot(0, this, [this] {
        fitColumns(m_chainView);
        fitColumns(m_laneView);
        m_laneView->scrollTo(m_laneView->currentIndex(), QAbstractItemView::PositionAtCenter);
    });
}

} // namespace warpglass::ui
