#include "dialogs/AttachDialog.h"

#include "client/connection/AgentConnection.h"
#include "dialogs/FormDialog.h"
#include "models/RowsModel.h"
#include "protocol/TargetMessages.h"

#include <QPushButton>
#include <QTreeView>

namespace warpglass::ui {
namespace {

class AttachDialog final : public FormDialog {
public:
    AttachDialog(QWidget* parent, client::AgentConnection& agent, std::function<void(const RunningProcess&)> handler)
        : FormDialog(parent, tr("Attach to a Process, on %1").arg(qt(client::displayName(agent.target())))),
          m_agent(agent), m_handler(std::move(handler)) {
        resize(820, 460);
        m_view->setFrameShape(QFrame::StyledPanel);
        form()->addRow(m_filter);
        form()->addRow(m_view);
        buttons()->button(QDialogButtonBox::Ok)->setText(tr("Attach"));
        buttons()->addButton(pushButton("refreshProcesses", tr("&Refresh"), this, [this] { refresh(); }),
                             QDialogButtonBox::ResetRole);
        connect(m_filter, &QLineEdit::textChanged, this, [this] { list(); });
        connect(m_view, &QTreeView::doubleClicked, this, &FormDialog::accept);
        m_filter->setFocus();
        refresh();
    }

private:
    void refresh() {
        setEmptyText(m_view, tr("Asking the target…"));
        m_agent.send(protocol::ListProcesses{}, this, [this](const Result<protocol::ProcessList>& reply) {
            m_all = reply ? reply->processes : std::vector<RunningProcess>();
            std::ranges::sort(m_all, std::greater(),
                              [](const RunningProcess& each) { return std::pair(each.usesGpu, each.id); });
            setEmptyText(m_view, reply ? tr("No process matches.") : qt(reply.error().message));
            list();
        });
    }

    void list() {
        m_shown.clear();
        std::vector<RowsModel::Row> rows;
        for (const auto& process : m_all) {
            const QStringList cells{qt(process.name), QString::number(process.id),
                                    process.usesGpu ? tr("uses a GPU") : "", qt(process.user), qt(process.commandLine)};
            if (!cells.join(' ').contains(m_filter->text().trimmed(), Qt::CaseInsensitive))
                continue;
            m_shown.push_back(process);
            rows.push_back({cells, icon(process.usesGpu ? Glyph::Application : Glyph::Blank)});
        }
        m_rows->setRows(std::move(rows));
        m_view->setColumnWidth(0, 22 * fontMetrics().horizontalAdvance('0'));
        m_view->setCurrentIndex(m_rows->index(0, 0));
    }

    Status apply() override {
        if (!m_view->currentIndex().isValid())
            return badInput("Choose a process.");
        m_handler(m_shown.at(static_cast<std::size_t>(m_view->currentIndex().row())));
        return Done{};
    }

    client::AgentConnection& m_agent;
    std::function<void(const RunningProcess&)> m_handler;
    std::vector<RunningProcess> m_all;
    std::vector<RunningProcess> m_shown;
    QLineEdit* m_filter = lineEdit("processFilter", tr("Filter by name, number, user or command"));
    RowsModel* m_rows = new RowsModel({tr("Name"), tr("Process"), tr("GPU"), tr("User"), tr("Command")}, this);
    QTreeView* m_view = flatList("processes", m_rows);
};

} // namespace

void chooseProcess(QWidget* parent, client::AgentConnection& agent,
                   const std::function<void(const RunningProcess&)>& handler) {
    (new AttachDialog(parent, agent, handler))->open();
}

} // namespace warpglass::ui
