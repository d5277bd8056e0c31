#include "panels/VariableTree.h"

#include "client/Strings.h"
#include "model/Expression.h"
#include "widgets/Controls.h"

#include <QHeaderView>

namespace warpglass::ui {

VariableTree::VariableTree(Inspector& inspector, client::Profile& profile, const char* name, QWidget* parent)
    : StopView(inspector, parent), m_profile(profile), m_view(flatList(name, &m_model)) {
    tightColumn(this, {m_view});
    setFocusProxy(m_view);
    m_view->setRootIsDecorated(true);
    m_view->setIndentation(14);
    m_view->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_view->setEditTriggers(QAbstractItemView::DoubleClicked);
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    const int digit = fontMetrics().horizontalAdvance('0');
    m_view->header()->resizeSection(VariableModel::Name, 12 * digit);
    m_view->header()->resizeSection(VariableModel::Type, 11 * digit);
    m_view->header()->setStretchLastSection(false);
    m_view->header()->setSectionResizeMode(VariableModel::ValueColumn, QHeaderView::Stretch);
    addActions();

    connect(m_view, &QTreeView::expanded, this, [this](const QModelIndex& index) {
        m_model.setExpanded(index, true);
        if (m_model.lacksPages())
            requestRefresh();
    });
    connect(m_view, &QTreeView::collapsed, this,
            [this](const QModelIndex& index) { m_model.setExpanded(index, false); });
    connect(&m_model, &VariableModel::assignmentRequested, this,
            [this](const QString& expression, const QString& value) {
                session().assign(expression.toStdString(), value.toStdString());
            });
}

void VariableTree::addActions() {
    const auto valueCell = [this] { return m_view->currentIndex().siblingAtColumn(VariableModel::ValueColumn); };
    auto* edit = localAction(m_view, tr("Edit Value"), Qt::Key_F2, [this, valueCell] { m_view->edit(valueCell()); });
    localAction(m_view, tr("Copy Value"), QKeySequence::Copy,
                [valueCell] { copyToClipboard(valueCell().data().toString()); });
    localAction(m_view, tr("Add to Watch"), {}, [this] { m_profile.addWatch(currentExpression()); });
    localAction(m_view, tr("Add to Warp Watch"), {}, [this] { m_profile.addWarpWatch(currentExpression()); });
    auto* asArray =
        localAction(m_view, tr("Watch as an Array"), {}, [this] { m_profile.addWatch(currentExpression() + ",100"); });
    localAction(m_view, tr("Show as a Table, Plot or Image"), {}, [this] {
        emit inspector().arrayWanted(memoryExpression());
    })->setObjectName("showAsArray");
    localAction(m_view, tr("Show in Memory"), {}, [this] {
        emit inspector().memoryWanted(memoryExpression());
    })->setObjectName("showInMemory");
    localAction(m_view, tr("Break on Writes"), {}, [this] {
        if (const auto expression = currentExpression().toStdString(); !expression.empty())
            session().breakpoints().add({.kind = BreakpointKind::Write, .expression = expression});
    })->setObjectName("breakOnWrites");

    auto* history = localAction(m_view, tr("Show Its History"), {},
                                [this] { emit inspector().historyWanted({currentExpression().toStdString()}); });
    auto* origin = localAction(m_view, tr("Where Did This Come From?"), {},
                               [this] { emit inspector().originWanted(currentExpression()); });
    history->setObjectName("showHistory");
    origin->setObjectName("showOrigin");

    const auto enable = [this, edit, asArray, history, origin, valueCell] {
        for (auto* action : {history, origin})
            action->setVisible(session().capabilities().canStepBack);
        edit->setEnabled(valueCell().flags().testFlag(Qt::ItemIsEditable));
        asArray->setVisible(m_view->currentIndex().data(VariableModel::ShapeRole) ==
                            static_cast<int>(VariableShape::Pointer));
    };
    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this, enable);
    connect(&m_model, &VariableModel::dataChanged, this, enable);
    enable();
}

QString VariableTree::currentExpression() const {
    return m_view->currentIndex().data(VariableModel::ExpressionRole).toString();
}

QString VariableTree::memoryExpression() const {
    // The memory views take a number for an address, so a scalar variable is passed as &variable.
    const auto index = m_view->currentIndex();
    const bool isNumber = index.data(VariableModel::ShapeRole) == static_cast<int>(VariableShape::Scalar) &&
                          !index.siblingAtColumn(VariableModel::Type).data().toString().contains('*');
    const auto expression = currentExpression();
    return isNumber && !expression.isEmpty() ? qt("&" + asOperand(expression.toStdString())) : expression;
}

void VariableTree::addPages(SnapshotRequest& request) const {
    const auto pages = m_model.expandedPages();
    request.pages.insert(request.pages.end(), pages.begin(), pages.end());
}

void VariableTree::display(const std::vector<Variable>& roots, const std::vector<Page>& pages) {
    m_model.setContext(session().revision(), session().focus(), session().canEdit());
    m_model.update(roots, pages);
    restoreExpansion({});
    fitTypeColumn();
    if (m_model.lacksPages())
        requestRefresh();
}

/// Types get the room that the values leave.
void VariableTree::fitTypeColumn() {
    const QAbstractItemView& rows = *m_view;
    const int digit = fontMetrics().horizontalAdvance('0');
    const int spare = m_view->viewport()->width() - m_view->columnWidth(VariableModel::Name) -
                      rows.sizeHintForColumn(VariableModel::ValueColumn) - 2 * digit;
    m_view->setColumnWidth(VariableModel::Type,
                           std::max(11 * digit, std::min(rows.sizeHintForColumn(VariableModel::Type) + digit, spare)));
}

void VariableTree::restoreExpansion(const QModelIndex& parent) {
    for (int row = 0; row < m_model.rowCount(parent); ++row) {
        if (const auto index = m_model.index(row, 0, parent); m_model.isExpanded(index)) {
            m_view->expand(index);
            restoreExpansion(index);
        }
    }
}

void VariableTree::markStale() {
    m_model.markStale();
}

} // namespace warpglass::ui
