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
        Side,      ///< Below the earlier panels on the right.
        TabAtSide, ///< As a tab beside the first of those.
        Bottom,    ///< As a tab below the source.
    };
    enum class Start {
        Open,
        Closed,       ///< Until it is asked for, or has something to show.
        AlwaysClosed, ///< Even if it was open when the window was last closed.
    };

    QString title;
    QKeySequence key;
    Area area = Area::Bottom;
    Start start = Start::Open;
    QWidget* widget = nullptr;
    int heightPercent = 0; ///< Of the window. With 0, the panel takes the height of its neighbours.
};

/// Arranges the panels around the source. It is all that knows of docks. A panel is named by its widget's class.
class Workspace {
public:
    explicit Workspace(QMainWindow& window);

    void add(const PanelEntry& panel);
    /// Actions that bring up each panel and give it the keyboard.
    const QList<QAction*>& revealActions() const { return m_revealActions; }

    /// Brings its tab to the front, unless the user has closed it.
    template <typename Panel>
    void raise() {
        dockOf<Panel>().widget->raise();
    }
    /// Opens it too.
    template <typename Panel>
    void open() {
        dockOf<Panel>().open();
    }
    /// Gives it the keyboard too.
    template <typename Panel>
    void reveal() {
        dockOf<Panel>().reveal();
    }
    template <typename Panel>
    bool isOpen() {
        return !dockOf<Panel>().widget->isHidden();
    }
    template <typename Panel>
    bool isInFront() {
        return dockOf<Panel>().isInFront;
    }
    template <typename Panel>
    void setTitle(const QString& title) {
        dockOf<Panel>().widget->setWindowTitle(title);
    }

    void resetLayout();
    void restore(const client::Layout& layout);
    void save(client::Layout& layout) const;

private:
    struct Dock {
        PanelEntry panel;
        QDockWidget* widget = nullptr;
        bool isInFront = false;

        void open() const;
        void reveal() const;
    };

    template <typename Panel>
    Dock& dockOf() {
        return *std::ranges::find_if(
            m_docks, [](const Dock& each) { return dynamic_cast<Panel*>(each.panel.widget) != nullptr; });
    }

    QMainWindow& m_window;
    std::deque<Dock> m_docks;
    QList<QAction*> m_revealActions;
};

} // namespace warpglass::ui
