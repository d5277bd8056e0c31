#include "panels/TimelinePanel.h"

#include "client/Background.h"
#include "client/Strings.h"
#include "client/export/TraceExport.h"
#include "dialogs/FileDialogs.h"
#include "models/PlainText.h"

namespace warpglass::ui {

using client::DebugSession;

TimelinePanel::TimelinePanel(DebugSession& session, QAction* trace)
    : m_debug(pushButton("debugLaunch", tr("Debug This Launch"), this, [this] { debugChoice(); })),
      m_export(pushButton("exportTrace", tr("Export…"), this, [this] { exportTrace(); })) {
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_details->setIndent(8);
    m_details->setMinimumHeight(fontMetrics().height() + 6);
    auto* zoomIn = pushButton("zoomIn", tr("Zoom In"), this, [this] { m_view->zoom(2); });
    auto* zoomOut = pushButton("zoomOut", tr("Zoom Out"), this, [this] { m_view->zoom(0.5); });
    auto* fit = pushButton("fitTimeline", tr("Fit"), this, [this] { m_view->fit(); });
    auto* row = controlRow({m_run, actionButton(trace), m_debug, freeSpace, zoomIn, zoomOut, fit, m_export});
    tightColumn(this, {row, {m_view, 1}, m_details});
    setFocusProxy(m_view);

    connect(m_run, &QComboBox::currentIndexChanged, this, &TimelinePanel::showRun);
    connect(m_view, &TimelineView::choiceChanged, this, &TimelinePanel::showChoice);
    connect(m_view, &TimelineView::activated, this, &TimelinePanel::debugChoice);
    const auto runOf = [&session] { return session.launched().tool == Tool::Trace ? Traced : Debugged; };
    connect(&session, &DebugSession::stateChanged, this, [this, &session, runOf] {
        const bool isDebugRun = session.capabilities().canStep;
        if (session.state() == client::SessionState::Starting && (runOf() == Traced || isDebugRun))
            begin(runOf());
    });
    connect(&session, &DebugSession::activitiesReported, this, [this, runOf](const std::vector<Activity>& more) {
        m_timelines.at(runOf()).add(more);
        m_view->refresh();
        if (!m_view->chosen())
            showChoice();
    });
    showRun();
}

Timeline& TimelinePanel::shown() {
    return m_timelines.at(static_cast<std::size_t>(m_run->currentIndex()));
}

void TimelinePanel::begin(Run run) {
    m_timelines.at(run) = Timeline(m_timelines.at(run).axis());
    if (run == Traced || m_timelines[Traced].activities().empty())
        m_run->setCurrentIndex(run);
    if (m_run->currentIndex() == run)
        showRun();
}

void TimelinePanel::showRun() {
    m_view->setTimeline(&shown());
    m_view->setEmptyText(m_run->currentIndex() == Traced
                             ? tr("Trace the program to see its kernels, copies and failed calls on each stream.")
                             : tr("A debug run that starts while this panel is open lists its launches here, in their "
                                  "order. That costs about 1 ms for each."));
}

void TimelinePanel::showChoice() {
    const auto& all = shown().activities();
    const auto chosen = m_view->chosen();
    m_debug->setEnabled(chosen && all[*chosen].kind == Activity::Kind::Kernel);
    m_export->setEnabled(m_run->currentIndex() == Traced && !all.empty());
    m_details->setText(
        chosen        ? qt(shown().describe(*chosen))
        : all.empty() ? QString()
                      : tr("%L1 in all. Scroll to zoom, drag to pan, and click one to choose it.").arg(all.size()));
    m_details->setToolTip(plainToolTip(chosen ? m_details->text() : QString()));
}

void TimelinePanel::debugChoice() {
    if (const auto chosen = m_view->chosen(); m_debug->isEnabled())
        emit launchChosen(qt(shown().activities()[*chosen].name), shown().launchNumberOf(*chosen));
}

void TimelinePanel::exportTrace() {
    chooseNewFile(this, tr("Export as Chrome Trace JSON"), "trace.json", [this](const QString& path) {
        client::inBackground(
            this, [all = m_timelines[Traced].activities(), path] { return client::exportChromeTrace(all, path); },
            [this, path](const Status& status) {
                if (status)
                    emit exported(tr("The trace is saved as %1. Perfetto and chrome://tracing open it.").arg(path));
                else
                    emit refused(qt(status.error().message));
            });
    });
}

} // namespace warpglass::ui
