#include "panels/ReplayBar.h"

#include "panels/SourceArea.h"
#include "panels/SourceTabs.h"
#include "widgets/SourceView.h"

namespace warpglass::ui {

ReplayBar::ReplayBar(Inspector& inspector, SourceArea& sources) : StopView(inspector), m_sources(sources) {
    m_slider->setObjectName("replaySlider");
    m_slider->setAccessibleName(tr("The warp's run"));
    m_slider->setToolTip(tr("The warp's whole run. A bar marks a barrier, and a dot marks a breakpoint's hit."));
    m_position->setToolTip(
        tr("Each turn of a loop counts as a step, even if the loop is on one line and F10 runs all of it."));
    m_position->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Step 00000 of 00000")));
    tightColumn(this, {controlRow({{m_slider, 1}, m_position})});
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        m_wanted = step;
        followSlider();
    });
    connect(&session(), &client::DebugSession::stopped, this,
            [this](const Stop& stop) { m_needsCounts = m_needsCounts || stop.reason != StopReason::Step; });
    connect(&sources.tabs(), &SourceTabs::opened, this, &ReplayBar::writeCounts);
}

void ReplayBar::followSlider() {
    if (m_wanted && session().canMove())
        session().goToStep(static_cast<std::uint64_t>(*std::exchange(m_wanted, std::nullopt)));
}

bool ReplayBar::prepare(SnapshotRequest& request) {
    if (!session().capabilities().canStepBack)
        return false;
    request.progress = true;
    request.lineCounts = m_needsCounts;
    return true;
}

void ReplayBar::present(const Snapshot& snapshot) {
    if (!snapshot.lineCounts.empty()) {
        m_needsCounts = false;
        m_counts = snapshot.lineCounts;
        writeCounts();
    }
    const auto progress = snapshot.progress.value_or(WarpProgress{});
    m_position->setText(tr("Step %1 of %2").arg(progress.step + 1).arg(progress.steps));
    m_slider->setMarks(progress.barriers, progress.breakpoints);
    if (m_wanted)
        return QTimer::singleShot(0, this, &ReplayBar::followSlider);
    const QSignalBlocker quiet(m_slider);
    m_slider->setMaximum(std::max(static_cast<int>(progress.steps) - 1, 0));
    m_slider->setPageStep(std::max(m_slider->maximum() / 20, 1));
    if (!m_slider->isSliderDown())
        m_slider->setValue(static_cast<int>(progress.step));
}

void ReplayBar::clear() {
    m_wanted.reset();
    m_counts.clear();
    m_needsCounts = true;
    m_position->clear();
    writeCounts();
}

void ReplayBar::writeCounts() {
    for (auto* view : m_sources.tabs().views()) {
        LineNotes notes;
        std::map<std::string, bool> isOwn;
        for (const auto& [file, line, passes, lanes] : m_counts) {
            if (!isOwn.contains(file))
                isOwn[file] = m_sources.isIn(*view, file);
            if (isOwn[file] && passes > 0)
                notes[line] = QString("%1×%2").arg(passes).arg(static_cast<double>(lanes) / static_cast<double>(passes),
                                                               0, 'g', 3);
        }
        view->setCounts(std::move(notes));
    }
}

} // namespace warpglass::ui
