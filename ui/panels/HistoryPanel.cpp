#include "panels/HistoryPanel.h"

#include "base/SourcePath.h"
#include "client/Strings.h"
#include "widgets/NameFields.h"

#include <QSplitter>
#include <QTimer>

namespace warpglass::ui {

HistoryPanel::HistoryPanel(Inspector& inspector) : StopView(inspector) {
    auto* halves = new QSplitter;
    halves->addWidget(m_table);
    halves->addWidget(m_plot);
    halves->setSizes({7000, 3000});
    m_mode->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    tightColumn(this, {controlRow({{m_expression, 1}, m_mode, {m_note, 1}}), {halves, 1}});
    setFocusProxy(m_expression);
    completeExpressions(m_expression);

    const auto readAgain = [this] {
        m_shown.reset();
        requestRefresh();
    };
    connect(m_expression, &QLineEdit::returnPressed, this, readAgain);
    connect(m_mode, &QComboBox::activated, this, readAgain);
    connect(&session(), &client::DebugSession::stopped, this, [this](const Stop& stop) {
        // Any other stop may be in a new recording.
        if (stop.reason != StopReason::Step)
            m_shown.reset();
    });
    onRowChosen(m_table, this, [this](const QModelIndex& cell) { goToCell(cell); });
    clear();
}

void HistoryPanel::showHistory(const HistoryRequest& request) {
    m_expression->setText(qt(request.expression));
    if (request.line > 0) {
        m_place = request;
        m_mode->removeItem(1);
        m_mode->addItem(tr("Each pass of %1:%2").arg(qt(baseName(request.file))).arg(request.line));
    }
    m_mode->setCurrentIndex(request.line > 0 ? 1 : 0);
    m_shown.reset();
    requestRefresh();
}

HistoryRequest HistoryPanel::request() const {
    HistoryRequest wanted{m_expression->text().trimmed().toStdString()};
    if (m_mode->currentIndex() == 1)
        std::tie(wanted.file, wanted.line) = std::tie(m_place.file, m_place.line);
    else if (wanted.expression.empty())
        std::tie(wanted.file, wanted.line) = std::tie(session().focus().frame.file, session().focus().frame.line);
    return wanted;
}

void HistoryPanel::readSeparately() {
    const auto& focus = session().focus();
    if (!session().capabilities().canStepBack || !focus.gpu)
        return clear();
    const std::tuple subject(request(), focus.gpu->id(), focus.frame.function);
    if (subject == m_shown)
        return;
    session().snapshot({.history = request()}, this, [this, subject](const Snapshot& snapshot) {
        m_shown = subject;
        present(snapshot);
    });
}

void HistoryPanel::present(const Snapshot& snapshot) {
    m_model->setHistory(snapshot.history.value_or(History{}));
    const auto& history = m_model->history();
    const auto asked = request();
    setEmptyText(m_table, qt(history.problem));
    m_note->setText(history.isCut              ? tr("Only the first %1 rows are listed.").arg(History::mostRows)
                    : asked.expression.empty() ? tr("What line %1 loaded, computed and stored.").arg(asked.line)
                                               : QString());
    m_table->resizeColumnsToContents();
    for (int column = 0; column < m_model->columnCount({}); ++column)
        m_table->setColumnWidth(column, m_table->columnWidth(column) + 12);
    plotLane(history.lane);
    // The table gets its width only after the plot has been shown or hidden.
    QTimer::singleShot(0, this, [this] {
        const int column = HistoryModel::FirstLane + static_cast<int>(m_model->history().lane);
        m_table->scrollTo(m_model->index(std::max(m_table->rowAt(0), 0), column));
    });
}

void HistoryPanel::plotLane(unsigned lane) {
    const auto& rows = m_model->history().rows;
    MemoryBlock numbers;
    bool hasNumber = false;
    for (const auto& row : rows) {
        bool isNumber = false;
        const double number = qt(row.lanes.at(lane).text).toDouble(&isNumber);
        if (!isNumber)
            numbers.gaps.push_back({numbers.bytes.size(), sizeof number});
        numbers.bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
        hasNumber = hasNumber || isNumber;
    }
    // The values of different instructions make no curve.
    const bool hasCurve = hasNumber && rows.front().label.empty();
    m_plot->setVisible(hasCurve);
    if (!hasCurve)
        return;
    const client::ArrayShape shape{{{NumberType::Kind::Float, sizeof(double)}}, 1, rows.size(), numbers.bytes.size()};
    m_plot->setViews(std::make_shared<const ArrayViews>(
        std::make_shared<const client::ArrayData>(shape, std::move(numbers)), 0, false));
}

void HistoryPanel::goToCell(const QModelIndex& cell) {
    const auto& gpu = session().focus().gpu;
    if (!gpu || !cell.isValid())
        return;
    const auto& size = gpu->kernel.blockDim;
    const auto lane = cell.column() >= HistoryModel::FirstLane
                          ? static_cast<unsigned>(cell.column() - HistoryModel::FirstLane)
                          : m_model->history().lane;
    const auto position = std::uint64_t{warpOf(gpu->thread, size)} * lanesPerWarp + lane;
    if (position < volume(size))
        session().goTo(m_model->history().rows.at(static_cast<std::size_t>(cell.row())).moment,
                       threadAt(position, size));
}

void HistoryPanel::clear() {
    m_shown.reset();
    m_model->setHistory({});
    m_note->clear();
    m_plot->hide();
    setEmptyText(m_table, tr("In a recording, this lists every value of an expression, or every pass of a line."));
}

} // namespace warpglass::ui
