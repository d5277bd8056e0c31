#include "dialogs/TargetFileDialog.h"

#include "client/connection/AgentConnection.h"
#include "dialogs/FormDialog.h"
#include "models/RowsModel.h"
#include "protocol/TargetMessages.h"

#include <QStyle>
#include <QTreeView>

namespace warpglass::ui {
namespace {

class TargetFileDialog final : public FormDialog {
public:
    TargetFileDialog(QWidget* parent, client::AgentConnection& agent, const QString& title, Wanted wanted,
                     PathHandler handler)
        : FormDialog(parent, tr("%1, on %2").arg(title, qt(client::displayName(agent.target())))), m_agent(agent),
          m_wanted(wanted), m_handler(std::move(handler)) {
        resize(620, 460);
        m_view->setHeaderHidden(true);
        m_view->setFrameShape(QFrame::StyledPanel);
        form()->addRow(m_view);
        form()->addRow(tr("&Path"), m_path);
        m_path->setFocus();
        setEmptyText(m_view, tr("Asking the target…"));
        connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex& index) {
                    if (index.isValid())
                        m_path->setText(pathOf(m_folder.entries.at(static_cast<std::size_t>(index.row())).name));
                });
        connect(m_view, &QTreeView::doubleClicked, this, [this] { visit(m_path->text(), m_wanted != Wanted::Folder); });
    }

    /// Lists the path's folder. With `choosing`, a path of the wanted kind is also accepted, which closes the dialog.
    void visit(const QString& path, bool choosing) {
        m_agent.send(protocol::ListFolder{.path = path.toStdString()}, this,
                     [this, choosing](const Result<Folder>& folder) {
                         if (!folder) {
                             setEmptyText(m_view, tr("Type a folder's path below."));
                             return void(passes(folder.error()));
                         }
                         const auto& name = folder->fileName;
                         const bool isFolder = name.empty();
                         const bool exists = std::ranges::count(folder->entries, name, &FolderEntry::name) > 0;
                         present(*folder);
                         m_path->setText(pathOf(name));
                         if (!choosing || (isFolder && m_wanted != Wanted::Folder))
                             return;
                         if (!isFolder && (m_wanted == Wanted::Folder || exists != (m_wanted == Wanted::File)))
                             return void(passes(badInput(m_wanted == Wanted::Folder ? "That is no folder."
                                                         : exists ? "There is a file of that name already."
                                                                  : "There is no such file.")));
                         m_handler(isFolder ? qt(m_folder.path) : m_path->text());
                         done(Accepted);
                     });
    }

    void accept() override { visit(m_path->text(), true); }

private:
    Status apply() override { return Done{}; }

    QString pathOf(const std::string& name) const {
        return qt(m_folder.path + (m_folder.path == "/" ? "" : "/") + name);
    }

    void present(Folder folder) {
        passes(Done{});
        auto& entries = folder.entries;
        std::erase_if(entries, [&](const FolderEntry& each) {
            return each.name.starts_with('.') || (m_wanted == Wanted::Folder && !each.isFolder);
        });
        std::stable_partition(entries.begin(), entries.end(), std::mem_fn(&FolderEntry::isFolder));
        entries.insert(entries.begin(), {"..", true});
        std::vector<RowsModel::Row> rows;
        const auto folderIcon = style()->standardIcon(QStyle::SP_DirIcon);
        const auto fileIcon = style()->standardIcon(QStyle::SP_FileIcon);
        for (const auto& entry : entries)
            rows.push_back({{qt(entry.name)},
                            entry.isFolder       ? folderIcon
                            : entry.isExecutable ? icon(Glyph::Run)
                                                 : fileIcon});
        m_view->selectionModel()->clear();
        m_folder = std::move(folder);
        m_rows->setRows(std::move(rows));
        m_view->scrollToTop();
    }

    client::AgentConnection& m_agent;
    Wanted m_wanted;
    PathHandler m_handler;
    Folder m_folder;
    RowsModel* m_rows = new RowsModel({tr("Name")}, this);
    QTreeView* m_view = flatList("targetFiles", m_rows);
    QLineEdit* m_path = lineEdit("targetPath", {});
};

} // namespace

void chooseOnTarget(QWidget* parent, client::AgentConnection& agent, const QString& title, Wanted wanted,
                    const QString& start, const PathHandler& handler) {
    auto* dialog = new TargetFileDialog(parent, agent, title, wanted, handler);
    dialog->open();
    dialog->visit(start, false);
}

} // namespace warpglass::ui
