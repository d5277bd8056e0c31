#pragma once

#include "widgets/Controls.h"

#include <QCheckBox>
#include <QPointer>
#include <QTextDocument>
#include <QWidget>

class QPlainTextEdit;

namespace warpglass::ui {

/// Finds text as it is typed, wrapping round at the ends.
class FindBar : public QWidget {
    Q_OBJECT
public:
    FindBar();

    void setTarget(QPlainTextEdit* target);
    void open();
    void findNext();
    void findPrevious();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search(int from, QTextDocument::FindFlags flags);

    QPointer<QPlainTextEdit> m_target;
    QLineEdit* m_text = lineEdit("findText", tr("Find"));
    QCheckBox* m_matchCase = new QCheckBox(tr("Match case"));
    QLabel* m_count = plainLabel({}, "findCount");
};

} // namespace warpglass::ui
