#include "shell/Workspace.h"

#include "client/settings/Settings.h"
#include "panels/Inspector.h"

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

void Workspace::add(const PanelEntry& panel) {
    auto& dock = m_docks.emplace_back(Dock{panel, new QDockWidget(panel.title, &m_window)});
    dock.widget->setObjectName(QString(panel.title).remove(' ') + "Dock");
    dock.widget->setWidget(panel.widget);
    // A dock that is closed from the start never emits `visibilityChanged`.
    auto* view = qobject_cast<StopView*>(panel.widget);
    if (view != nullptr)
        view->setOnScreen(false);
    QObject::connect(dock.widget, &QDockWidget::visibilityChanged, panel.widget, [this, &dock, view](bool visible) {
        dock.isInFront = visible;
        // Qt would draw the base line of the docks' tabs across the neighbouring docks.
        for (auto* tabs : m_window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly))
            tabs->setDrawBase(false);
        // The cast also fails for a panel that is being destroyed.
        if (qobject_cast<StopView*>(dock.panel.widget) != nullptr)
            view->setOnScreen(visible);
    });
    m_revealActions << m_window.addAction(panel.title, panel.key, dock.widget, [&dock] { dock.reveal(); });
}

void Workspace::Dock::open() const {
    widget->show();
    widget->raise();
}

void Workspace::Dock::reveal() const {
    open();
    panel.widget->setFocus();
}

void Workspace::resetLayout() {
    using Area = PanelEntry::Area;
    std::map<bool, QDockWidget*> first; // The first dock at the bottom (true) and at the side (false).
    QList<QDockWidget*> sized;
    QList<int> heights;
    for (const auto& [panel, widget, isInFront] : m_docks) {
        const bool isBelow = panel.area == Area::Bottom;
        widget->setFloating(false);
        m_window.addDockWidget(isBelow ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea, widget);
        if (!first.emplace(isBelow, widget).second && panel.area != Area::Side)
            m_window.tabifyDockWidget(first.at(isBelow), widget);
        widget->setVisible(panel.start == PanelEntry::Start::Open);
        if (panel.heightPercent > 0) {
            sized << widget;
            heights << m_window.height() * panel.heightPercent / 100;
        }
    }
    first.at(true)->raise();
    m_window.resizeDocks({first.at(false)}, {std::max(380, m_window.width() * 30 / 100)}, Qt::Horizontal);
    m_window.resizeDocks(sized, heights, Qt::Vertical);
}

void Workspace::restore(const client::Layout& layout) {
    if (!m_window.restoreGeometry(decoded(layout.geometry)))
        m_window.resize(QSize(1440, 900).boundedTo(m_window.screen()->availableSize()));
    resetLayout();
    m_window.restoreState(decoded(layout.docks));
    for (const auto& dock : m_docks) {
        if (dock.panel.start == PanelEntry::Start::AlwaysClosed)
            dock.widget->hide();
    }
}

void Workspace::save(client::Layout& layout) const {
    layout.geometry = m_window.saveGeometry().toBase64().toStdString();
    layout.docks = m_window.saveState().toBase64().toStdString();
}

} // namespace warpglass::ui
