#include "panels/FindingsPanel.h"

#include "client/Strings.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QListView>

namespace warpglass::ui {

FindingsPanel::FindingsPanel(client::DebugSession& session) {
    auto* rows = new RowsModel({tr("Finding")}, this);
    auto* view = new QListView;
    view->setObjectName("findings");
    view->setModel(rows);
    view->setWordWrap(true);
    view->setSpacing(3);
    view->setResizeMode(QListView::Adjust);
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->setFrameShape(QFrame::NoFrame);
    view->setContextMenuPolicy(Qt::ActionsContextMenu);
    setEmptyText(view, tr("Nothing to report. Faults, and breakpoints that move or never bind, are explained here."));
    localAction(view, tr("Copy"), QKeySequence::Copy,
                [view] { QGuiApplication::clipboard()->setText(view->currentIndex().data().toString()); });
    tightColumn(this)->addWidget(view);
    setFocusProxy(view);

    const auto refresh = [&session, rows] {
        std::vector<RowsModel::Row> all;
        for (const auto& finding : session.findings()) {
            all.push_back({.cells = {qt(finding.message + '\n' + finding.remedy) + "  [" +
                                     qt(protocol::nameOf(finding.code)) + ']'},
                           .icon = icon(Glyph::Warning)});
        }
        rows->setRows(std::move(all));
    };
    connect(&session, &client::DebugSession::findingAdded, this, refresh);
    connect(&session, &client::DebugSession::findingsCleared, this, refresh);
    connect(view, &QListView::activated, this, [this, &session](const QModelIndex& index) {
        if (const auto& finding = session.findings().at(static_cast<std::size_t>(index.row())); !finding.file.empty())
            emit placeActivated(qt(finding.file), finding.line);
    });
}

} // namespace warpglass::ui
