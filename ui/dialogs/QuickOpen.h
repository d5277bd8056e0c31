#pragma once

#include "base/Result.h"

#include <QDialog>

class QLineEdit;
class QTreeView;

namespace warpglass::ui {

class RowsModel;

/// Picks one of the program's source files by a few letters of its name. "name:22" goes to a line.
class QuickOpen final : public QDialog {
    Q_OBJECT
public:
    explicit QuickOpen(QWidget* parent);

    void setFiles(const Result<std::vector<std::string>>& files);

signals:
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
