#pragma once

#include <QDockWidget>
#include <QKeySequence>
#include <deque>

class QMainWindow;

namespace warpglass::client {
struct Layout;
}

namespace warpglass::ui {

/// One row of the table of panels.
struct PanelEntry {
    enum class Area {
        Side,      ///< The panel goes below the earlier panels on the right.
        TabAtSide, ///< The panel is a tab beside the first panel on the right.
        Bottom,    ///< The panel is a tab below the source.
    };
    enum class Start {
        Open,
        Closed,       ///< The panel is closed until it is asked for, or has something to show.
        AlwaysClosed, ///< The panel starts closed even if it was open when the window was last closed.
    };

    QString title;
    QKeySequence key;
    Area area = Area::Bottom;
    Start start = Start::Open;
    QWidget* widget = nullptr;
    int heightPercent = 0; ///< The share of the window's height. With 0, the panel is as high as its neighbours.
};

/// Arranges the panels in docks around the source. A panel is identified by its widget's class.
class Workspace {
public:
    struct Dock {
        PanelEntry panel;
        QDockWidget* widget = nullptr;
        bool isInFront = false;

        /// Brings the panel's tab to the front, unless the user has closed the panel.
        void raise() const { widget->raise(); }
        /// Opens the panel if it is closed, and brings it to the front.
        void open() const;
        /// Opens the panel, and gives it the keyboard focus.
        void reveal() const;
        bool isOpen() const { return !widget->isHidden(); }
        void setTitle(const QString& title) const { widget->setWindowTitle(title); }
    };

    explicit Workspace(QMainWindow& window);

    void add(const PanelEntry& panel);
    /// Returns an action for each panel, which opens it and gives it the keyboard focus.
    const QList<QAction*>& revealActions() const { return m_revealActions; }

    template <typename Panel>
    const Dock& dockOf() const {
        return *std::ranges::find_if(
            m_docks, [](const Dock& each) { return dynamic_cast<Panel*>(each.panel.widget) != nullptr; });
    }

    void resetLayout();
    void restore(const client::Layout& layout);
    void save(client::Layout& layout) const;

private:
    QMainWindow& m_window;
    std::deque<Dock> m_docks;
    QList<QAction*> m_revealActions;
};

} // namespace warpglass::ui
