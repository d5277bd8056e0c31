#include "panels/SourceTabs.h"

#include "client/Strings.h"
#include "client/files/TextFile.h"
#include "models/PlainText.h"
#include "widgets/Controls.h"
#include "widgets/SourceView.h"

#include <QFileInfo>
#include <QTabBar>

namespace warpglass::ui {

SourceTabs::SourceTabs(QWidget* welcome) : m_welcome(welcome) {
    setDocumentMode(true);
    setMovable(true);
    showWelcome();
}

Result<SourceView*> SourceTabs::open(const QString& path) {
    const QFileInfo file(path);
    for (auto* view : views()) {
        if (QFileInfo(view->path()) == file) {
            setCurrentWidget(view);
            return view;
        }
    }
    WG_TRY(source, client::readSource(path));
    auto* view = new SourceView(path, source.text);
    m_decodingProblems[path] = qt(source.problem);
    m_readAt[path] = file.lastModified();
    const int index = addClosableTab(view, plainCaption(file.fileName()));
    setTabToolTip(index, plainToolTip(path));
    setCurrentWidget(view);
    removeTab(indexOf(m_welcome));
    emit opened(view);
    return view;
}

int SourceTabs::addClosableTab(QWidget* page, const QString& title) {
    const int index = addTab(page, title);
    auto* close = glyphButton(Glyph::Close, tr("Close"), this, [this, page] { closeTab(indexOf(page)); });
    close->setFixedSize(18, 18);
    close->setFocusPolicy(Qt::NoFocus);
    tabBar()->setTabButton(index, QTabBar::RightSide, close);
    return index;
}

void SourceTabs::showPage(QWidget* page, const QString& title) {
    if (indexOf(page) < 0)
        addClosableTab(page, title);
    setCurrentWidget(page);
}

bool SourceTabs::hasChanged(const SourceView& view) const {
    return m_readAt[view.path()] != QFileInfo(view.path()).lastModified();
}

QString SourceTabs::decodingProblem(const SourceView& view) const {
    return m_decodingProblems.value(view.path());
}

void SourceTabs::reloadChanged(const QString& onlyPath) {
    for (auto* view : views()) {
        if (!hasChanged(*view) || (!onlyPath.isEmpty() && view->path() != onlyPath))
            continue;
        m_readAt[view->path()] = QFileInfo(view->path()).lastModified();
        if (const auto source = client::readSource(view->path())) {
            view->replaceText(source->text);
            m_decodingProblems[view->path()] = qt(source->problem);
        }
    }
}

void SourceTabs::showWelcome() {
    if (indexOf(m_welcome) < 0)
        insertTab(0, m_welcome, tr("Welcome"));
    setCurrentWidget(m_welcome);
}

void SourceTabs::closeTab(int index) {
    auto* page = widget(index);
    removeTab(index);
    if (qobject_cast<SourceView*>(page) != nullptr)
        page->deleteLater();
    if (count() == 0)
        showWelcome();
}

SourceView* SourceTabs::currentView() const {
    return qobject_cast<SourceView*>(currentWidget());
}

QList<SourceView*> SourceTabs::views() const {
    QList<SourceView*> all;
    for (int index = 0; index < count(); ++index) {
        if (auto* view = qobject_cast<SourceView*>(widget(index)))
            all << view;
    }
    return all;
}

} // namespace warpglass::ui
