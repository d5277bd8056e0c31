#pragma once

#include "base/Progress.h"
#include "client/connection/Bootstrap.h"

#include <QProcess>
#include <QTimer>

namespace warpglass::client {

/// This environment variable tells Warpglass that ssh has started it as its askpass program.
constexpr auto askpassVariable = "WARPGLASS_ASKPASS";

/// A byte stream to one agent, from its start to its exit. Signals are never emitted from inside a call.
class Transport : public QObject {
    Q_OBJECT

public:
    struct Programs {
        QString agent;
        QString askpass; ///< Empty to let ssh ask on the terminal.
    };

    Transport(Target target, const Programs& programs, QObject* parent);

    /// Requires `isReady`. Where the pipe has room, the bytes go out at once and not after the next repaint.
    void write(std::string_view bytes);
    /// Closes the agent's input so that it cleans up and exits, and then deletes this object. No more signals come.
    void retire();
    /// Blocks until a retired transport's process has exited, and kills it if that takes too long.
    void awaitEnd();

    bool isReady() const { return m_ready; }
    qint64 processId() const { return m_process.processId(); }

signals:
    void progressed(const warpglass::Progress& progress);
    void becameReady();
    void received(const QByteArray& bytes);
    void lost(const warpglass::Error& error);

private:
    Status start(const Programs& programs);
    void receive();
    void onStageReached(BootstrapReader::Stage stage);
    void onHeartbeatDue();
    void onFinished();
    void lose(const QString& message);

    Target m_target;
    QProcess m_process;
    QTimer m_heartbeatTimer;
    BootstrapReader m_bootstrap;
    QByteArray m_agentBytes;
    QByteArray m_errors;
    int m_silentBeats = 0;
    bool m_ready = false;
    bool m_flushing = false;
};

} // namespace warpglass::client
