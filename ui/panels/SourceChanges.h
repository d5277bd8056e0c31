#pragma once

#include "client/session/DebugSession.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace warpglass::ui {

class SourceArea;

/// Watches the open sources for edits made in other programs. During a session the tabs keep the old text, which
/// matches the program's line numbers. Afterwards they load the new text, and the breakpoints move with their lines.
class SourceChanges final : public QObject {
    Q_OBJECT
public:
    SourceChanges(client::DebugSession& session, SourceArea& sources);

private:
    void applyEdits();
    void followFiles();
    void showBanner();

    client::DebugSession& m_session;
    SourceArea& m_sources;
    QFileSystemWatcher m_watcher;
    QTimer m_debounce;
    QString m_decodingProblem; ///< Why the file on screen could not be fully decoded, if it could not.
};

} // namespace warpglass::ui
