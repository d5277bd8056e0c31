#pragma once

#include "cli/Options.h"
#include "cli/Report.h"
#include "client/session/DebugSession.h"
#include "client/sources/SourceLocator.h"

#include <QTimer>

namespace warpglass::cli {

/// Drives one session as the options say, and collects the report.
class Command : public QObject {
    Q_OBJECT
public:
    Command(const QString& agent, Options options);

    void start();
    /// Ends the session. `error` becomes the report's error, unless the report already has one.
    void fail(const Error& error);
    /// Moves the report out. The report is complete once `finished` has been emitted.
    Report takeReport() { return std::move(m_report); }
    client::DebugSession& session() { return m_session; }

signals:
    void finished();
    /// Tells the user something that is not part of the report, such as why the program is run a second time.
    void remarked(const QString& text);

private:
    void examine();
    QString locate(const QString& file);
    bool pauseInAnotherRun();
    /// Runs the program again for the bad operation, if the options need that. Returns whether it does.
    bool recordBug();
    /// Runs the checks again if the program has failed for want of PyTorch's memory pool. Returns whether it does.
    bool retryWithMemoryPool();
    /// Starts another run once the one that is ending has ended.
    void runAgain(const protocol::LaunchRequest& request, const QString& reason);
    /// Gives a run that repeats a paused one the time to get as far, and no more.
    void limitPauseOf(const protocol::LaunchRequest& rerun);
    void onStop(const Stop& stop);
    void inspect();
    /// Sends the next request that only a recording takes. Returns false if none is left.
    bool askRecording();
    void onRefusal(const Error& error);
    void onFinding(const Finding& finding);
    void saveCapture(const client::SharedCapture& captured);
    void keepOutput(std::string_view bytes);
    void checkBreakpoints();
    void onEnd(const Ending& ending);
    /// Says so if the run has given no verdict for `--fail`, or no recording for `--out`.
    void reportMissingResults();
    void concludeTimeline();

    Options m_options;
    std::optional<Finding> m_bug;
    std::optional<Finding> m_hang; ///< It names the launch and the child that a run with checks was paused in.
    client::DebugSession m_session;
    Report m_report;
    std::optional<client::SourceLocator> m_locator;
    QTimer m_pauseTimer;
    QTimer m_pauseLimit;
    bool m_pauseDue = false;
    bool m_isSkipping = false;
    unsigned m_stepsUnderWay = 0;
};

} // namespace warpglass::cli
