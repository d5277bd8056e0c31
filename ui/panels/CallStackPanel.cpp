#include "panels/CallStackPanel.h"

#include "client/Strings.h"
#include "core/ShortNames.h"
#include "core/SourcePath.h"
#include "core/Text.h"
#include "widgets/Controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTreeView>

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
            .toolTip = qt(concat(name, "\n", hasSource ? frame.file : frame.library)),
            .muted = !hasSource};
}

} // namespace

CallStackPanel::CallStackPanel(Inspector& inspector)
    : StopView(inspector), m_threads(new QComboBox), m_frames(new RowsModel({tr("Function"), tr("Place")}, this)),
      m_view(flatList("frames", m_frames)) {
    m_threads->setObjectName("threads");
    m_threads->setAccessibleName(tr("Thread"));
    m_threads->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_view->setHeaderHidden(true);
    m_view->header()->setSectionResizeMode(QHeaderView::Stretch);
    auto* layout = tightColumn(this);
    layout->addWidget(m_threads);
    layout->addWidget(m_view);
    setFocusProxy(m_view);

    connect(m_threads, &QComboBox::activated, this, [this](int index) {
        const auto hostThread = m_threads->itemData(index);
        session().setFocus(hostThread.isValid() ? FocusTarget{.hostThread = hostThread.toInt()} : FocusTarget{});
    });
    const auto choose = [this](const QModelIndex& index) { session().setFocus({.frame = index.row()}); };
    connect(m_view, &QTreeView::clicked, this, choose);
    connect(m_view, &QTreeView::activated, this, choose);
    clear();
}

bool CallStackPanel::prepare(SnapshotRequest& request) {
    request.stack = request.kernels = true;
    return true;
}

void CallStackPanel::present(const Snapshot& snapshot) {
    std::vector<RowsModel::Row> rows;
    for (const auto& frame : snapshot.stack)
        rows.push_back(rowOf(frame, frame.level == session().focus().frame.level));
    m_frames->setRows(std::move(rows));
    m_view->scrollTo(m_frames->index(session().focus().frame.level, 0));
    listThreads(snapshot);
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
