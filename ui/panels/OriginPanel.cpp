#include "panels/OriginPanel.h"

#include "client/Strings.h"
#include "models/ValueLook.h"
#include "widgets/NameFields.h"

#include <QMenu>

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
        if (row.column() == inputColumn && !link.inputs.empty())
            offerInputs(row);
        else
            session().goTo(link.moment, link.thread);
    });
    localAction(m_view, tr("Follow Another Input…"), Qt::Key_Right,
                [this] { offerInputs(m_view->currentIndex().siblingAtColumn(inputColumn)); });
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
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
    m_isCut = origin.isCut;
    m_heading = tr("The steps that led to its value at line %1 in thread (%2), newest first.")
                    .arg(focus.frame.line)
                    .arg(qt(toString(focus.gpu ? focus.gpu->thread : ThreadIdx{})));
    showLinks();
    setEmptyText(m_view, qt(origin.problem));
}

void OriginPanel::showLinks() {
    std::vector<RowsModel::Row> rows;
    for (const auto& link : m_links) {
        const auto followed = std::ranges::find_if(link.inputs, &OriginInput::isFollowed);
        const bool hasChoice = followed != link.inputs.end();
        rows.push_back(
            {.cells = {withPlainNans(qt(link.value)), qt(describe(SourcePlace{"", link.file, link.line})),
                       qt(concat("(", toString(link.thread), ")")),
                       hasChoice ? withPlainNans(qt(followed->value)) + " ▾" : QString(),
                       withPlainNans(qt(describeHow(link)))},
             .toolTip = hasChoice
                            ? tr("This step has several inputs. To follow another, click the one that is followed.")
                            : QString()});
    }
    m_rows->setRows(std::move(rows));
    fitColumns(m_view);
    m_note->setText(m_heading + (m_isCut ? tr(" Go to the last row to follow it further.") : ""));
}

void OriginPanel::offerInputs(const QModelIndex& cell) {
    const auto row = static_cast<std::size_t>(cell.row());
    if (!cell.isValid() || m_links.at(row).inputs.empty())
        return;
    auto* menu = new QMenu(this);
    menu->setObjectName("originInputs");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& input : m_links[row].inputs) {
        auto* action = menu->addAction(tr("Follow %1").arg(withPlainNans(qt(input.value))), this,
                                       [this, row, input] { followInput(row, input); });
        action->setCheckable(true);
        action->setChecked(input.isFollowed);
    }
    menu->popup(m_view->viewport()->mapToGlobal(m_view->visualRect(cell).bottomLeft()));
}

void OriginPanel::followInput(std::size_t row, const OriginInput& input) {
    session().snapshot({.originOfInput = input}, this, [this, row, input](const Snapshot& snapshot) {
        // The list may have been replaced while the menu was open.
        if (!snapshot.origin || row >= m_links.size() ||
            std::ranges::count(m_links[row].inputs, input.moment, &OriginInput::moment) == 0)
            return;
        m_links.resize(row + 1);
        for (auto& each : m_links[row].inputs)
            each.isFollowed = each.moment == input.moment;
        m_links.insert(m_links.end(), snapshot.origin->links.begin(), snapshot.origin->links.end());
        m_isCut = snapshot.origin->isCut;
        showLinks();
    });
}

void OriginPanel::clear() {
    m_links.clear();
    m_rows->setRows({});
    m_note->clear();
    setEmptyText(m_view, tr("In a recording, this shows where a value came from."));
}

} // namespace warpglass::ui
