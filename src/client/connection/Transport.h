#pragma once

#include "base/Progress.h"
#include "client/connection/Bootstrap.h"

#include <QProcess>
#include <QTimer>

namespace warpglass::client {

/// Set for a program that ssh starts to ask the user something.
constexpr auto askpassVariable = "WARPGLASS_ASKPASS";

/// A byte stream to one agent, from its start to its end. Signals never come from inside a call.
class Transport : public QObject {
    Q_OBJECT

public:
    struct Programs {
        QString agent;
        QString askpass; ///< Empty to let ssh ask on the terminal.
    };

    Transport(Target target, const Programs& programs, QObject* parent);

    /// Only once it is ready. It goes out at once where it can, not after the next repaint.
    void write(std::string_view bytes);
    /// Lets the agent end what it started, and then deletes this. No more signals come.
    void retire();
    /// After `retire`, waits for that.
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
    void follow(BootstrapReader::Stage stage);
    void beat();
    void onFinished();
    void lose(const QString& message);

    Target m_target;
    QProcess m_process;
    QTimer m_heart;
    BootstrapReader m_bootstrap;
    QByteArray m_agentBytes;
    QByteArray m_errors;
    int m_silentBeats = 0;
    bool m_ready = false;
    bool m_flushing = false;
};

} // namespace warpglass::client
