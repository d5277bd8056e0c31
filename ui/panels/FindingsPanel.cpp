#include "panels/FindingsPanel.h"

#include "client/Strings.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"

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
    setEmptyText(view, tr("Nothing to report. Faults, hangs, failed calls, and breakpoints that move or are never hit, "
                          "are explained here."));
    localAction(view, tr("Copy"), QKeySequence::Copy,
                [view] { copyToClipboard(view->currentIndex().data().toString()); });
    tightColumn(this, {view, m_offers});
    controlRow(m_offers)->setAlignment(Qt::AlignLeft);
    m_offers->hide();
    setFocusProxy(view);

    const auto refresh = [this, &session, rows, view] {
        std::vector<RowsModel::Row> all;
        for (const auto& finding : session.findings()) {
            all.push_back({.cells = {qt(finding.message + '\n' + finding.remedy) + "  [" +
                                     qt(protocol::nameOf(finding.code)) + ']'},
                           .icon = icon(Glyph::Warning)});
        }
        rows->setRows(std::move(all));
        if (!view->currentIndex().isValid())
            view->setCurrentIndex(rows->index(0, 0));
        listOffers(session.findings(), view->currentIndex().row());
    };
    connect(view->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this, &session](const QModelIndex& index) { listOffers(session.findings(), index.row()); });
    connect(&session, &client::DebugSession::findingAdded, this, refresh);
    connect(&session, &client::DebugSession::findingsCleared, this, refresh);
    onRowChosen(view, this, [this, &session](const QModelIndex& index) {
        if (const auto& finding = session.findings().at(static_cast<std::size_t>(index.row())); !finding.file.empty())
            emit placeActivated(qt(finding.file), finding.line);
    });
}

void FindingsPanel::listOffers(const std::vector<Finding>& findings, int current) {
    for (auto* button : m_offers->findChildren<QPushButton*>()) {
        button->hide();
        button->deleteLater();
    }
    // An offer to set a breakpoint shows only while its finding is selected. Other offers always show, once each.
    std::vector<Offer> shown;
    for (const auto& finding : findings) {
        for (const auto& offer : finding.offers) {
            const bool isForOtherFinding = offer.kind == Offer::Kind::BreakAt && &finding - findings.data() != current;
            if (isForOtherFinding || std::find(shown.begin(), shown.end(), offer) != shown.end())
                continue;
            shown.push_back(offer);
            m_offers->layout()->addWidget(
                pushButton("findingOffer", qt(offer.label), this, [this, offer] { emit offerTaken(offer); }));
        }
    }
    m_offers->setVisible(!shown.empty());
}

} // namespace warpglass::ui
