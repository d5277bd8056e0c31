#pragma once

#include "client/session/DebugSession.h"
#include "widgets/Controls.h"

#include <QElapsedTimer>
#include <QProgressBar>
#include <QStatusBar>
#include <QTimer>

namespace warpglass::ui {

/// Shows the session's state. Work that lasts over half a second gets a progress bar and a Cancel button.
class StatusLine final : public QStatusBar {
    Q_OBJECT
public:
    explicit StatusLine(client::DebugSession& session);

    /// Shows the name and mode of the GPU that a launch will start on, given the configuration's choice of GPU.
    void showGpu(const std::optional<GpuList>& machine, const std::string& chosen);

signals:
    void gpuClicked();

private:
    void showState();
    void showEnding(const Ending& ending);
    void followActivity();
    void showActivity();

    client::DebugSession& m_session;
    QToolButton* m_gpu = new QToolButton;
    QLabel* m_state = plainLabel(tr("Ready."), "state");
    QWidget* m_activity = new QWidget;
    QLabel* m_activityText = plainLabel({}, "activityText");
    QProgressBar* m_bar = new QProgressBar;
    QElapsedTimer m_busyFor;
    QTimer m_ticker;
};

} // namespace warpglass::ui
