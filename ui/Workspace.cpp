#include "Workspace.h"

#include "client/Settings.h"
#include "panels/Inspector.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QScreen>
#include <QTabBar>

namespace warpglass::ui {
namespace {

QByteArray decoded(const std::string& base64) {
    return QByteArray::fromBase64(QByteArray::fromStdString(base64));
}

} // namespace

Workspace::Workspace(QMainWindow& window) : m_window(window) {
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
}

void Workspace::add(Panel panel, const QString& title, const QKeySequence& key, QWidget* widget) {
    auto* dock = new QDockWidget(title, &m_window);
    // The saved layout knows a dock by this name.
    dock->setObjectName(QString(title).remove(' ') + "Dock");
    dock->setWidget(widget);
    m_docks[panel].widget = dock;
    // A dock that is closed from the start never says so.
    if (auto* view = qobject_cast<StopView*>(widget))
        view->setOnScreen(false);
    QObject::connect(dock, &QDockWidget::visibilityChanged, widget, [this, panel, widget](bool visible) {
        m_docks[panel].inFront = visible;
        // Qt draws the base line of the docks' tabs on over the neighbouring docks.
        for (auto* tabs : m_window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
            tabs->setDrawBase(false);
        if (auto* view = qobject_cast<StopView*>(widget))
            view->setOnScreen(visible);
    });
    m_revealActions << m_window.addAction(title, key, dock, [this, panel] { reveal(panel); });
}

void Workspace::open(Panel panel) {
    m_docks.at(panel).widget->show();
    raise(panel);
}

void Workspace::reveal(Panel panel) {
    open(panel);
    m_docks.at(panel).widget->widget()->setFocus();
}

bool Workspace::isOpen(Panel panel) const {
    return !m_docks.at(panel).widget->isHidden();
}

void Workspace::raise(Panel panel) {
    m_docks.at(panel).widget->raise();
}

bool Workspace::isInFront(Panel panel) const {
    return m_docks.at(panel).inFront;
}

void Workspace::setTitle(Panel panel, const QString& title) {
    m_docks.at(panel).widget->setWindowTitle(title);
}

void Workspace::resetLayout() {
    const auto dock = [this](Panel panel) { return m_docks.at(panel).widget; };
    for (const auto& [panel, entry] : m_docks) {
        entry.widget->setFloating(false);
        m_window.addDockWidget(panel < Panel::WarpWatch ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea,
                               entry.widget);
        if (panel > Panel::WarpWatch)
            m_window.tabifyDockWidget(dock(Panel::WarpWatch), entry.widget);
        if (panel == Panel::Registers)
            m_window.tabifyDockWidget(dock(Panel::Locals), entry.widget);
        entry.widget->setVisible(panel < Panel::Fault && panel != Panel::Registers);
    }
    raise(Panel::WarpWatch);
    const int height = m_window.height();
    m_window.resizeDocks({dock(Panel::Locals)}, {std::max(380, m_window.width() * 30 / 100)}, Qt::Horizontal);
    m_window.resizeDocks({dock(Panel::Locals), dock(Panel::Watch), dock(Panel::CallStack), dock(Panel::WarpWatch)},
                         {height * 42 / 100, height * 25 / 100, height * 22 / 100, height * 41 / 100}, Qt::Vertical);
}

void Workspace::restore(const client::Layout& layout) {
    if (!m_window.restoreGeometry(decoded(layout.geometry)))
        m_window.resize(QSize(1440, 900).boundedTo(m_window.screen()->availableSize()));
    resetLayout();
    m_window.restoreState(decoded(layout.docks));
    m_docks.at(Panel::Fault).widget->hide();
}

void Workspace::save(client::Layout& layout) const {
    layout.geometry = m_window.saveGeometry().toBase64().toStdString();
    layout.docks = m_window.saveState().toBase64().toStdString();
}

} // namespace warpglass::ui
