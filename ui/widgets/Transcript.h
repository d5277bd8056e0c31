#pragma once

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTimer>

namespace warpglass::ui {

/// Shows the end of a stream of terminal output, at a cost that does not grow with how fast it comes.
class Transcript : public QPlainTextEdit {
    Q_OBJECT
public:
    Transcript(const char* name, const QString& placeholder);

    void print(const QString& text);
    void reset();

private:
    void flush();

    QString m_pending;
    bool m_dropped = false;
    bool m_returnPending = false;
    QTimer m_flushTimer;
};

/// A line of input that recalls earlier ones with Up and Down.
class HistoryEdit : public QLineEdit {
    Q_OBJECT
public:
    using QLineEdit::QLineEdit;

signals:
    void entered(const QString& line);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QStringList m_history;
    qsizetype m_recalled = 0;
};

} // namespace warpglass::ui
