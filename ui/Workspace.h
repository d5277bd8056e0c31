#pragma once

#include <QList>
#include <map>

class QAction;
class QDockWidget;
class QKeySequence;
class QMainWindow;
class QWidget;

namespace warpglass::client {
struct Layout;
}

namespace warpglass::ui {

/// `Registers`, and those from `Fault` on, are closed until they are asked for, or have something to show.
enum class Panel {
    Locals,
    Watch,
    CallStack,
    Registers,
    WarpWatch,
    Warps,
    Memory,
    Breakpoints,
    Threads,
    Grids,
    Findings,
    Terminal,
    Console,
    Gpus,
    Fault,
    Modules,
    Timeline,
    Build
};

/// Arranges the panels around the source. It is all that knows of docks.
class Workspace {
public:
    explicit Workspace(QMainWindow& window);

    void add(Panel panel, const QString& title, const QKeySequence& key, QWidget* widget);
    /// Actions that bring up each panel and give it the keyboard.
    const QList<QAction*>& revealActions() const { return m_revealActions; }
    /// Brings its tab to the front, unless the user has closed it.
    void raise(Panel panel);
    /// Opens it too.
    void open(Panel panel);
    /// Gives it the keyboard too.
    void reveal(Panel panel);
    bool isOpen(Panel panel) const;
    bool isInFront(Panel panel) const;
    void setTitle(Panel panel, const QString& title);

    void resetLayout();
    void restore(const client::Layout& layout);
    void save(client::Layout& layout) const;

private:
    struct Dock {
        QDockWidget* widget = nullptr;
        bool inFront = false;
    };

    QMainWindow& m_window;
    std::map<Panel, Dock> m_docks;
    QList<QAction*> m_revealActions;
};

} // namespace warpglass::ui
