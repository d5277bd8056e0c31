#pragma once

#include "client/DebugSession.h"

#include <QElapsedTimer>
#include <QStatusBar>
#include <QTimer>

class QLabel;
class QProgressBar;

namespace warpglass::ui {

/// Says where the session stands. Work that has taken half a second gets a progress bar and a way to cancel it.
class StatusLine final : public QStatusBar {
    Q_OBJECT
public:
    explicit StatusLine(client::DebugSession& session);

private:
    void showState();
    void showEnding(const Ending& ending);
    void followActivity();
    void showActivity();

    client::DebugSession& m_session;
    QLabel* m_state;
    QWidget* m_activity;
    QLabel* m_activityText;
    QProgressBar* m_bar;
    QElapsedTimer m_busyFor;
    QTimer m_ticker;
};

} // namespace warpglass::ui
