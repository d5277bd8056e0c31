#pragma once

#include "client/session/DebugSession.h"

#include <QTimer>
#include <QWidget>

namespace warpglass::ui {

class Inspector;

/// A view of the stopped program. It reads only while it is on screen.
class StopView : public QWidget {
    Q_OBJECT
public:
    explicit StopView(Inspector& inspector, QWidget* parent = nullptr);

    /// Qt counts a dock behind another's tab as visible, so the workspace tells.
    void setOnScreen(bool onScreen);

protected:
    client::DebugSession& session() const;
    Inspector& inspector() const { return m_inspector; }
    /// Has the view read again, as soon as it can.
    void requestRefresh();
    /// What an empty view should say while nothing is stopped; `content` is what it would list.
    QString idleText(const QString& content) const;

    /// Adds what the view wants to the next snapshot. False when it wants nothing from it.
    virtual bool prepare(SnapshotRequest& /*request*/) { return false; }
    /// The snapshot holds only the watches that this view asked for.
    virtual void present(const Snapshot& /*snapshot*/) {}
    /// For a view that wanted nothing from the snapshot. What it asks for now does not hold the other views up.
    virtual void readAlone() {}
    /// What is shown may no longer be true. It is greyed, not removed, so that steps do not flicker.
    virtual void markStale() = 0;
    virtual void clear() = 0;

private:
    friend class Inspector;

    Inspector& m_inspector;
    bool m_onScreen = true;
    bool m_current = false;
};

/// One that is a tab beside the sources, and stays in front of them at a stop.
class StopPage : public StopView {
    Q_OBJECT

public:
    StopPage(Inspector& inspector, QWidget* parent) : StopView(inspector, parent) {
        setOnScreen(false);
        hide();
    }

private:
    void showEvent(QShowEvent* /*event*/) override { setOnScreen(true); }
    void hideEvent(QHideEvent* /*event*/) override { setOnScreen(false); }
};

/// Serves all the views on screen with one request to the agent.
class Inspector : public QObject {
    Q_OBJECT
public:
    explicit Inspector(client::DebugSession& session);

    /// False from a stop until the views have asked for what they show.
    bool isIdle() const { return !m_refreshTimer.isActive(); }

signals:
    /// From one view, for another.
    void memoryWanted(const QString& expression);
    void arrayWanted(const QString& expression);
    void refused(const QString& message);
    void told(const QString& message);

private:
    friend class StopView;

    void refresh();
    struct Asker {
        QPointer<StopView> view;
        std::ptrdiff_t firstWatch = 0;
        std::ptrdiff_t endWatch = 0;
    };

    static void distribute(const std::vector<Asker>& askers, const Snapshot& snapshot);
    void followState();

    client::DebugSession& m_session;
    QList<QPointer<StopView>> m_views;
    QTimer m_refreshTimer;
    QTimer m_clearTimer;
    bool m_readable = false;
};

} // namespace warpglass::ui
