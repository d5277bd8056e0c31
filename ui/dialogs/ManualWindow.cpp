#include "dialogs/ManualWindow.h"

#include "widgets/Controls.h"
#include "widgets/ManualView.h"

#include <QDir>
#include <QResource>
#include <QScreen>

namespace warpglass::ui {
namespace {

constexpr auto manualFolder = ":/manual/docs/";

QString markdownOf(const QString& page) {
    return QString::fromUtf8(QResource(manualFolder + page).uncompressedData());
}

} // namespace

ManualWindow::ManualWindow(QWidget* parent)
    : QWidget(parent), m_pages(QDir(manualFolder).entryList({"*.md"})), m_view(new ManualView) {
    // As a dialog, it stays above the main window while the user follows it there.
    setWindowFlags(Qt::Dialog | Qt::WindowMinMaxButtonsHint | Qt::WindowCloseButtonHint);
    setWindowTitle(tr("Warpglass Manual"));
    tightColumn(this, {buildControls(), {m_view, 1}});
    connect(m_view, &ManualView::sampleWanted, this, &ManualWindow::sampleWanted);
    resize(QSize(600, 760).boundedTo(screen()->availableSize() * 0.9));
}

QLayout* ManualWindow::buildControls() {
    auto* back = pushButton("manualBack", tr("Back"), this, [this] { m_view->backward(); });
    back->setToolTip(tr("Go back to the previous page (Alt+Left)"));
    back->setEnabled(false);
    connect(m_view, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);

    QStringList titles;
    for (const auto& page : m_pages)
        titles << markdownOf(page).section('\n', 0, 0).mid(1).trimmed();
    auto* contents = choiceBox("manualContents", tr("Contents"), titles);
    contents->setMaxVisibleItems(contents->count());
    connect(contents, &QComboBox::activated, this, [this](int index) { showPage(m_pages[index]); });
    connect(m_view, &QTextBrowser::sourceChanged, contents, [this, contents](const QUrl& url) {
        contents->setCurrentIndex(static_cast<int>(m_pages.indexOf(url.fileName())));
    });

    auto* search = lineEdit("manualSearch", tr("Search the manual"));
    auto* outcome = plainLabel({}, "manualSearchOutcome");
    connect(search, &QLineEdit::returnPressed, this,
            [this, search, outcome] { outcome->setText(findNext(search->text()) ? QString() : tr("Not found")); });
    connect(search, &QLineEdit::textChanged, outcome, &QLabel::clear);
    localAction(this, tr("Search"), QKeySequence::Find, [search] {
        search->setFocus();
        search->selectAll();
    });
    return controlRow({back, {contents, 1}, {search, 1}, outcome});
}

bool ManualWindow::findNext(const QString& text) {
    if (text.isEmpty() || m_view->find(text))
        return true;
    const auto current = m_pages.indexOf(m_view->source().fileName());
    for (qsizetype ahead = 1; ahead <= m_pages.size(); ++ahead) {
        const auto& page = m_pages[(current + ahead) % m_pages.size()];
        QTextDocument document;
        document.setMarkdown(markdownOf(page));
        if (document.find(text).isNull())
            continue;
        m_view->setSource(QUrl("qrc" + (manualFolder + page)));
        m_view->moveCursor(QTextCursor::Start);
        return m_view->find(text);
    }
    return false;
}

/// Where the screen has no room beside the main window, the manual covers its right edge and leaves the source in view.
void ManualWindow::placeBesideMainWindow() {
    const auto* main = parentWidget()->window();
    const auto room = main->screen()->availableGeometry();
    move(std::min(main->frameGeometry().right(), room.right() - width()),
         std::max(room.top(), std::min(main->y(), room.bottom() - height() - 40)));
}

void ManualWindow::showPage(const QString& page) {
    if (!testAttribute(Qt::WA_Moved))
        placeBesideMainWindow();
    show();
    raise();
    activateWindow();
    m_view->setSource(QUrl("qrc" + (manualFolder + page)));
    m_view->setFocus();
}

} // namespace warpglass::ui
