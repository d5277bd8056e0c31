#include "panels/CallStackPanel.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "client/Strings.h"
#include "model/ShortNames.h"

#include <QHeaderView>

namespace warpglass::ui {
namespace {

RowsModel::Row rowOf(const Frame& frame, bool focused) {
    const auto name = frame.name();
    const bool hasSource = !frame.file.empty();
    return {.cells = {qt(shortened(name)),
                      qt(hasSource ? concat(baseName(frame.file), ":", frame.line) : baseName(frame.library))},
            .icon = icon(!focused           ? Glyph::Blank
                         : frame.level == 0 ? Glyph::CurrentLine
                                            : Glyph::CallerLine),
            .toolTip = qt(concat(name, "\n", hasSource ? frame.file : frame.library,
                                 frame.isPlaceOnly
                                     ? "\nThe optimiser has inlined the call here, so it has a place but no variables."
                                     : "")),
            .muted = !hasSource};
}

/// Makes the row for a host call that launched the kernel. The call has returned, so it has a place but no variables.
RowsModel::Row rowOf(const SourcePlace& call) {
    return {.cells = {qt(shortened(call.function)), qt(call.file.empty() ? "" : describe(call))},
            .icon = icon(Glyph::Blank),
            .toolTip = qt(call.function + '\n' + call.file).trimmed(),
            .muted = call.file.empty()};
}

} // namespace

CallStackPanel::CallStackPanel(Inspector& inspector) : StopView(inspector) {
    m_threads->setObjectName("threads");
    m_threads->setAccessibleName(tr("Thread"));
    m_threads->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_view->setHeaderHidden(true);
    m_view->header()->setSectionResizeMode(QHeaderView::Stretch);
    tightColumn(this, {m_threads, m_view});
    setFocusProxy(m_view);

    connect(m_threads, &QComboBox::activated, this, [this](int index) {
        const auto hostThread = m_threads->itemData(index);
        session().setFocus(hostThread.isValid() ? FocusTarget{.hostThread = hostThread.toInt()} : FocusTarget{});
    });
    onRowChosen(m_view, this, [this](const QModelIndex& index) { choose(index.row()); });
    clear();
}

bool CallStackPanel::prepare(SnapshotRequest& request) {
    request.stack = request.kernels = true;
    return true;
}

void CallStackPanel::present(const Snapshot& snapshot) {
    std::vector<RowsModel::Row> rows;
    for (const auto& frame : snapshot.stack)
        rows.push_back(rowOf(frame, !frame.isPlaceOnly && frame.level == session().focus().frame.level));
    m_stack = snapshot.stack;
    m_launchedFrom = snapshot.launchedFrom;
    if (!m_launchedFrom.empty())
        rows.push_back({.cells = {tr("[Launched from]"), {}},
                        .icon = icon(Glyph::Blank),
                        .toolTip = tr("The host's calls at the time that it launched this kernel."),
                        .muted = true});
    for (const auto& call : m_launchedFrom)
        rows.push_back(rowOf(call));
    m_frames->setRows(std::move(rows));
    m_view->scrollTo(m_frames->index(
        static_cast<int>(std::ranges::find(m_stack, session().focus().frame.level, &Frame::level) - m_stack.begin()),
        0));
    listThreads(snapshot);
}

void CallStackPanel::choose(int row) {
    const auto position = static_cast<std::size_t>(row);
    if (position < m_stack.size()) {
        const auto& frame = m_stack[position];
        return frame.isPlaceOnly ? emit placeActivated(qt(frame.file), frame.line)
                                 : session().setFocus({.frame = frame.level});
    }
    if (position == m_stack.size())
        return;
    if (const auto& call = m_launchedFrom.at(position - m_stack.size() - 1); !call.file.empty())
        emit placeActivated(qt(call.file), call.line);
}

void CallStackPanel::listThreads(const Snapshot& snapshot) {
    const auto& focus = session().focus();
    m_threads->clear();
    if (focus.gpu)
        m_threads->addItem(tr("GPU: %1").arg(qt(describe(focus.gpu->id()))));
    else if (anyResident(snapshot.kernels))
        m_threads->addItem(tr("GPU thread"));
    for (const auto& thread : snapshot.hostThreads) {
        m_threads->addItem(qt(concat("Host thread ", thread.id, ": ", thread.name,
                                     thread.function.empty() ? "" : ", in ", shortened(thread.function))),
                           thread.id);
    }
    m_threads->setCurrentIndex(focus.gpu ? 0 : m_threads->findData(focus.hostThread));
    setMuted(m_threads, false);
    m_threads->show();
}

void CallStackPanel::markStale() {
    m_frames->muteAll();
    setMuted(m_threads, true);
}

void CallStackPanel::clear() {
    m_threads->hide();
    m_frames->setRows({});
    setEmptyText(m_view, idleText(tr("the calls that led there")));
}

} // namespace warpglass::ui
