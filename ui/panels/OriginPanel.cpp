#include "panels/OriginPanel.h"

#include "client/Strings.h"
#include "models/ValueLook.h"
#include "widgets/NameFields.h"

namespace warpglass::ui {

OriginPanel::OriginPanel(Inspector& inspector) : StopView(inspector) {
    tightColumn(this, {controlRow({{m_expression, 1}, {m_note, 2}}), m_view});
    setFocusProxy(m_expression);
    completeExpressions(m_expression);
    connect(m_expression, &QLineEdit::returnPressed, this, [this] { showOrigin(m_expression->text()); });
    connect(&session(), &client::DebugSession::stopped, this, [this](const Stop& stop) {
        // Any other stop may be in a new recording.
        if (stop.reason != StopReason::Step)
            clear();
    });
    connect(&session(), &client::DebugSession::stateChanged, this, [this] {
        if (session().state() == client::SessionState::Idle)
            m_expression->clear();
    });
    onRowChosen(m_view, this, [this](const QModelIndex& row) {
        const auto& link = m_links.at(static_cast<std::size_t>(row.row()));
        session().goTo(link.moment, link.thread);
    });
    clear();
}

void OriginPanel::showOrigin(const QString& expression) {
    m_expression->setText(expression);
    m_isAsked = !expression.trimmed().isEmpty();
    requestRefresh();
}

void OriginPanel::readSeparately() {
    if (m_isAsked && session().capabilities().canStepBack)
        session().snapshot({.origin = m_expression->text().toStdString()}, this,
                           [this](const Snapshot& snapshot) { present(snapshot); });
}

void OriginPanel::present(const Snapshot& snapshot) {
    const auto origin = snapshot.origin.value_or(ValueOrigin{});
    const auto& focus = session().focus();
    m_isAsked = false;
    m_links = origin.links;
    std::vector<RowsModel::Row> rows;
    for (const auto& link : m_links)
        rows.push_back({{withPlainNans(qt(link.value)), qt(describe(SourcePlace{"", link.file, link.line})),
                         qt(concat("(", toString(link.thread), ")")), withPlainNans(qt(describeHow(link)))}});
    m_rows->setRows(std::move(rows));
    fitColumns(m_view);
    setEmptyText(m_view, qt(origin.problem));
    m_note->setText(tr("The steps that led to its value at line %1 in thread (%2), newest first.%3")
                        .arg(focus.frame.line)
                        .arg(qt(toString(focus.gpu ? focus.gpu->thread : ThreadIdx{})),
                             origin.isCut ? tr(" Go to the last row to follow it further.") : ""));
}

void OriginPanel::clear() {
    m_links.clear();
    m_rows->setRows({});
    m_note->clear();
    setEmptyText(m_view, tr("In a recording, this shows where a value came from."));
}

} // namespace warpglass::ui
