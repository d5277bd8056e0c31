#pragma once

#include "client/session/DebugSession.h"

class QWidget;

namespace warpglass::ui {

class CapturePage;
class Launcher;
class SourceArea;

/// Takes a capture from the user's wish to its page, and from a cell of that to a stop in its thread.
class Capturer final : public QObject {
    Q_OBJECT
public:
    Capturer(client::DebugSession& session, Launcher& launcher, SourceArea& sources);

    /// At the cursor of the source in front.
    void ask();
    /// Brings the last capture back to the front.
    void showPage();

private:
    void edit(const CaptureRequest& request);
    void runTo(const BlockIdx& block, const ThreadIdx& thread);

    client::DebugSession& m_session;
    Launcher& m_launcher;
    SourceArea& m_sources;
    CapturePage* m_page;
    CaptureRequest m_last;
};

} // namespace warpglass::ui
