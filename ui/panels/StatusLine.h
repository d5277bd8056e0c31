#pragma once

#include "client/session/DebugSession.h"

#include <QElapsedTimer>
#include <QStatusBar>
#include <QTimer>

class QLabel;
class QProgressBar;
class QToolButton;

namespace warpglass::ui {

/// Says where the session stands. Work that has taken half a second gets a progress bar and a way to cancel it.
class StatusLine final : public QStatusBar {
    Q_OBJECT
public:
    explicit StatusLine(client::DebugSession& session);

    /// Names the GPU that a launch with this choice starts on, and its mode.
    void showGpu(const std::optional<GpuList>& machine, const std::string& chosen);

signals:
    void gpuClicked();

private:
    void showState();
    void showEnding(const Ending& ending);
    void followActivity();
    void showActivity();

    client::DebugSession& m_session;
    QToolButton* m_gpu;
    QLabel* m_state;
    QWidget* m_activity;
    QLabel* m_activityText;
    QProgressBar* m_bar;
    QElapsedTimer m_busyFor;
    QTimer m_ticker;
};

} // namespace warpglass::ui
