#include "client/AgentConnection.h"

#include "client/Strings.h"
#include "log/Log.h"
#include "protocol/Messages.h"

#include <QProcess>
#include <QScopedValueRollback>

namespace warpglass::client {

using protocol::Envelope;

AgentConnection::AgentConnection(QString agent, QObject* parent) : QObject(parent), m_agent(std::move(agent)) {}

AgentConnection::~AgentConnection() {
    close();
}

void AgentConnection::close() {
    if (m_process == nullptr)
        return;
    constexpr int patienceMs = 10000;
    m_process->disconnect(this);
    m_process->closeWriteChannel();
    m_process->waitForFinished(patienceMs);
    delete std::exchange(m_process, nullptr);
    m_pending.clear();
}

void AgentConnection::cancel(int requestId) {
    if (isPending(requestId))
        send(protocol::Cancel{.requestId = requestId});
}

qint64 AgentConnection::processId() const {
    return m_process != nullptr ? m_process->processId() : 0;
}

int AgentConnection::post(const char* command, protocol::Payload arguments, QObject* owner, RawHandler handler) {
    if (m_process == nullptr)
        startAgent();
    const int seq = m_nextSeq++;
    m_pending[seq] = {owner != nullptr ? owner : this, std::move(handler)};
    const auto bytes = protocol::frame({.seq = seq, .name = command, .payload = std::move(arguments)});
    if (m_process->isOpen())
        m_process->write(bytes.data(), static_cast<qint64>(bytes.size()));
    flush();
    if (m_pending.size() == 1)
        emit busyChanged();
    return seq;
}

/// Qt would write only after the next repaint, and the agent can work during that. This does not wait.
void AgentConnection::flush() {
    if (m_process->state() != QProcess::Running)
        return;
    const QScopedValueRollback flushing(m_flushing, true);
    m_process->waitForBytesWritten(0);
}

void AgentConnection::startAgent() {
    m_reader = {};
    auto* process = m_process = new QProcess(this);
    connect(process, &QProcess::readyReadStandardOutput, this, &AgentConnection::receive);
    // Queued, because these can be reported from inside `start` or `flush`.
    connect(
        process, &QProcess::finished, process,
        [this, process](int code, QProcess::ExitStatus status) {
            receive();
            const auto ending = status == QProcess::CrashExit
                                    ? tr("The Warpglass agent crashed or was killed.")
                                    : tr("The Warpglass agent exited with status %1.").arg(code);
            lose((ending + ' ' + QString::fromUtf8(process->readAllStandardError().right(500))).trimmed());
        },
        Qt::QueuedConnection);
    connect(
        process, &QProcess::errorOccurred, process,
        [this, process](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                lose(tr("The Warpglass agent, %1, cannot be started: %2.").arg(m_agent, process->errorString()));
        },
        Qt::QueuedConnection);
    process->start(m_agent, {});
}

void AgentConnection::receive() {
    if (m_process == nullptr)
        return;
    if (m_flushing) {
        QMetaObject::invokeMethod(this, &AgentConnection::receive, Qt::QueuedConnection);
        return;
    }
    const auto bytes = m_process->readAllStandardOutput();
    m_reader.feed({bytes.constData(), static_cast<std::size_t>(bytes.size())});
    while (m_process != nullptr) {
        const auto next = m_reader.next();
        if (!next)
            return lose(tr("The Warpglass agent's answer makes no sense. %1").arg(qt(next.error().message)));
        if (!*next)
            return;
        dispatch(**next);
    }
}

void AgentConnection::dispatch(const Envelope& message) {
    if (message.type == Envelope::Type::Event) {
        if (const auto listener = m_listeners.find(message.name); listener != m_listeners.end())
            listener->second(message.payload);
        return;
    }
    const auto pending = m_pending.extract(message.requestSeq);
    if (pending && pending.mapped().owner)
        pending.mapped().handler(message);
    if (m_pending.empty())
        emit busyChanged();
}

void AgentConnection::lose(const QString& message) {
    if (m_process == nullptr)
        return;
    log::warning(message.toStdString());
    m_process->disconnect();
    m_process->kill();
    std::exchange(m_process, nullptr)->deleteLater();
    const auto unanswered = std::exchange(m_pending, {});
    emit lost(message);
    for (const auto& [seq, pending] : unanswered) {
        if (pending.owner)
            pending.handler({.error = failure(message.toStdString())});
    }
    emit busyChanged();
}

} // namespace warpglass::client
