#include "widgets/Transcript.h"

#include "widgets/Theme.h"

#include <QRegularExpression>
#include <QScrollBar>

namespace warpglass::ui {
namespace {

constexpr int keptLines = 10000;
constexpr qsizetype mostPending = 500000;
/// One flush adds at most this many characters, so that the window never waits long for the text to be laid out.
constexpr qsizetype mostAtOnce = 16000;
/// Longer lines are broken, because Qt lays a whole line out again whenever it grows.
constexpr int longestLine = 2000;

} // namespace

Transcript::Transcript(const char* name, const QString& placeholder) {
    setObjectName(name);
    setPlaceholderText(placeholder);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFrameShape(NoFrame);
    setFont(codeFont());
    setMaximumBlockCount(keptLines);
    m_flushTimer.setSingleShot(true);
    m_flushTimer.setInterval(20);
    connect(&m_flushTimer, &QTimer::timeout, this, &Transcript::flush);
}

void Transcript::print(const QString& text) {
    m_pending += text;
    if (m_pending.size() > 2 * mostPending) {
        m_pending = m_pending.right(mostPending);
        m_dropped = true;
    }
    if (!m_flushTimer.isActive())
        m_flushTimer.start();
}

void Transcript::reset() {
    m_pending.clear();
    m_dropped = m_returnPending = false;
    clear();
}

void Transcript::flush() {
    static const QRegularExpression escapes(
        R"(\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)|[\x00-\x08\x0b\x0c\x0e-\x1f])");
    static const QRegularExpression pieces(QString(R"(\r|\n|[^\r\n]{1,%1})").arg(longestLine));
    const auto lineEnd = m_pending.size() > mostAtOnce ? m_pending.lastIndexOf('\n', mostAtOnce) : -1;
    const auto taken = lineEnd > 0 ? lineEnd : mostAtOnce;
    auto text = m_pending.left(taken).remove(escapes);
    if (!m_pending.remove(0, taken).isEmpty())
        m_flushTimer.start();
    if (std::exchange(m_dropped, false))
        text.prepend(tr("\n[Output came faster than it can be shown. Some is left out here.]\n"));

    const bool following = verticalScrollBar()->value() == verticalScrollBar()->maximum();
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    for (const auto& match : pieces.globalMatch(text)) {
        const auto piece = match.captured();
        // A carriage return with no line feed starts the line over, as progress bars expect.
        if (std::exchange(m_returnPending, piece == "\r") && piece != "\n" && piece != "\r")
            cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
        else if (piece != "\n" && cursor.positionInBlock() >= longestLine)
            cursor.insertBlock();
        if (piece != "\r")
            cursor.insertText(piece);
    }
    cursor.endEditBlock();
    if (following)
        verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

void HistoryEdit::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        m_recalled = std::clamp<qsizetype>(m_recalled + (event->key() == Qt::Key_Up ? -1 : 1), 0, m_history.size());
        setText(m_history.value(m_recalled));
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        const auto line = text();
        if (!line.isEmpty() && !m_history.endsWith(line))
            m_history << line;
        m_recalled = m_history.size();
        clear();
        emit entered(line);
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace warpglass::ui
