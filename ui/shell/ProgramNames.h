#pragma once

#include "client/session/DebugSession.h"
#include "widgets/NameFields.h"

namespace warpglass::ui {

class Launcher;

/// Gets names from the stopped program, and from the program's file, which needs no session.
class ProgramNames final : public NameSource {
    Q_OBJECT
public:
    ProgramNames(QObject* window, client::DebugSession& session, Launcher& launcher)
        : NameSource(window), m_session(session), m_launcher(launcher) {}

    void complete(const std::string& text, const ExpressionPlace& place, QObject* owner,
                  const Handler& handler) override;
    void listKernels(QObject* owner, const Handler& handler) override;

private:
    /// Gives no names if there is no program, or if it cannot be read.
    void askFile(protocol::ListNames request, QObject* owner, const Handler& handler);

    client::DebugSession& m_session;
    Launcher& m_launcher;
};

} // namespace warpglass::ui
