#include "widgets/FindBar.h"

#include <QPlainTextEdit>

namespace warpglass::ui {

FindBar::FindBar() {
    m_text->setMaximumWidth(320);
    auto* previous = glyphButton(Glyph::Previous, tr("Previous (Shift+F3)"), this, [this] { findPrevious(); });
    auto* next = glyphButton(Glyph::Next, tr("Next (F3)"), this, [this] { findNext(); });
    auto* dismiss = glyphButton(Glyph::Close, tr("Close (Esc)"), this, [this] { hide(); });
    setLayout(controlRow({{m_text, 1}, previous, next, m_matchCase, {m_count, 1}, dismiss}));

    const auto searchInPlace = [this] {
        if (m_target)
            search(m_target->textCursor().selectionStart(), {});
    };
    connect(m_text, &QLineEdit::textEdited, this, searchInPlace);
    connect(m_matchCase, &QCheckBox::toggled, this, searchInPlace);
    hide();
}

void FindBar::setTarget(QPlainTextEdit* target) {
    m_target = target;
    m_count->clear();
    if (target == nullptr)
        hide();
}

void FindBar::open() {
    if (!m_target)
        return;
    if (const auto selected = m_target->textCursor().selectedText(); !selected.isEmpty())
        m_text->setText(selected.section(QChar::ParagraphSeparator, 0, 0));
    show();
    m_text->setFocus();
    m_text->selectAll();
}

void FindBar::findNext() {
    if (m_target)
        search(m_target->textCursor().selectionEnd(), {});
}

void FindBar::findPrevious() {
    if (m_target)
        search(m_target->textCursor().selectionStart(), QTextDocument::FindBackward);
}

void FindBar::search(int from, QTextDocument::FindFlags flags) {
    const auto text = m_text->text();
    const auto* document = m_target->document();
    flags.setFlag(QTextDocument::FindCaseSensitively, m_matchCase->isChecked());
    auto found = document->find(text, from, flags);
    if (found.isNull())
        found = document->find(text, flags.testFlag(QTextDocument::FindBackward) ? document->characterCount() - 1 : 0,
                               flags);
    if (found.isNull())
        return m_count->setText(text.isEmpty() ? "" : tr("Not found"));

    m_target->setTextCursor(found);
    const auto sensitivity = m_matchCase->isChecked() ? Qt::CaseSensitive : Qt::CaseInsensitive;
    const auto all = m_target->toPlainText();
    m_count->setText(
        tr("%1 of %2").arg(all.left(found.selectionEnd()).count(text, sensitivity)).arg(all.count(text, sensitivity)));
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        hide();
        if (m_target)
            m_target->setFocus();
    } else if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        QWidget::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        findPrevious();
    } else {
        findNext();
    }
}

} // namespace warpglass::ui
