#pragma once

#include "client/session/DebugSession.h"
#include "models/Timeline.h"
#include "widgets/Controls.h"
#include "widgets/TimelineView.h"

#include <QWidget>

namespace warpglass::ui {

/// Shows the last trace, or the last debug run's launches. Both are kept, since a debug run can start from a trace.
class TimelinePanel final : public QWidget {
    Q_OBJECT
public:
    TimelinePanel(client::DebugSession& session, QAction* trace);

signals:
    void launchChosen(const QString& kernel, unsigned launch);
    void exported(const QString& message);
    void refused(const QString& message);

private:
    enum Run { Traced, Debugged };

    Timeline& shown();
    void begin(Run run);
    void showRun();
    void showChoice();
    void debugChoice();
    void exportTrace();

    std::array<Timeline, 2> m_timelines{Timeline(Timeline::Axis::Nanoseconds), Timeline(Timeline::Axis::Launches)};
    TimelineView* m_view = new TimelineView;
    QComboBox* m_run = choiceBox("timelineRun", tr("Run"), {tr("Last trace"), tr("Last debug run")});
    QLabel* m_details = plainLabel({}, "timelineDetails");
    QPushButton* m_debug;
    QPushButton* m_export;
};

} // namespace warpglass::ui
