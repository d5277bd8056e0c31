#pragma once

#include "client/session/DebugSession.h"
#include "models/Timeline.h"

#include <QWidget>

class QAction;
class QComboBox;
class QLabel;
class QPushButton;

namespace warpglass::ui {

class TimelineView;

/// The last trace, and the launches of the last debug run. It keeps both, as the one leads to the other.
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
    TimelineView* m_view;
    QComboBox* m_run;
    QLabel* m_details;
    QPushButton* m_debug;
    QPushButton* m_export;
};

} // namespace warpglass::ui
