#pragma once

#include "client/session/DebugSession.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace warpglass::ui {

class SourceArea;

/// Follows edits that are made to the sources elsewhere. During a session the tabs keep the text that they had, as
/// the program's lines are those; afterwards they take the new one, and the breakpoints move with their lines.
class SourceChanges final : public QObject {
    Q_OBJECT
public:
    SourceChanges(client::DebugSession& session, SourceArea& sources);

private:
    void watchTabs();
    void takeEdits();
    void followFiles();
    void showBanner();

    client::DebugSession& m_session;
    SourceArea& m_sources;
    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
    QString m_decodingProblem; ///< Of the file on screen.
};

} // namespace warpglass::ui
