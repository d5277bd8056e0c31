#pragma once

#include <QPointer>
#include <QTextDocument>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace warpglass::ui {

/// Finds text as it is typed, wrapping round at the ends.
class FindBar : public QWidget {
    Q_OBJECT
public:
    explicit FindBar(QWidget* parent = nullptr);

    void setTarget(QPlainTextEdit* target);
    void open();
    void findNext();
    void findPrevious();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search(int from, QTextDocument::FindFlags flags);

    QPointer<QPlainTextEdit> m_target;
    QLineEdit* m_text;
    QCheckBox* m_matchCase;
    QLabel* m_count;
};

} // namespace warpglass::ui
