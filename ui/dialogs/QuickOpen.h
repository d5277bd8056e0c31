#pragma once

#include "core/Result.h"

#include <QDialog>

class QLineEdit;
class QTreeView;

namespace warpglass::ui {

class RowsModel;

/// Picks one of the program's source files by a few letters of its name. "name:22" goes to a line, and so does ":22".
class QuickOpen final : public QDialog {
    Q_OBJECT
public:
    explicit QuickOpen(QWidget* parent, const QString& query = {});

    void setFiles(const Result<std::vector<std::string>>& files);

signals:
    /// The file is empty for a line in the current one.
    void chosen(const QString& file, int line);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void refilter();
    void choose();

    QLineEdit* m_query;
    RowsModel* m_rows;
    QTreeView* m_view;
    std::optional<QStringList> m_files;
    QStringList m_shown;
    bool m_chooseWhenListed = false;
};

} // namespace warpglass::ui
