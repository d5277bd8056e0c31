#pragma once

#include "protocol/Framing.h"

#include <QObject>
#include <QPointer>
#include <functional>
#include <map>

class QProcess;

namespace warpglass::client {

template <typename Request>
using ReplyHandler = std::function<void(const Result<typename Request::Reply>&)>;

/// Typed requests to an agent, which is started when first needed and again after it has gone.
class AgentConnection : public QObject {
    Q_OBJECT
public:
    explicit AgentConnection(QString agent, QObject* parent = nullptr);
    ~AgentConnection() override;

    /// Waits for the agent to end what it started. No handler is called after this.
    void close();

    /// The handler is called exactly once and never from inside this call, unless `owner` dies first.
    /// Returns the request's id.
    template <typename Request>
    int send(const Request& request, QObject* owner = nullptr, ReplyHandler<Request> handler = {}) {
        return post(Request::name, protocol::encode(request), owner, [handler](const protocol::Envelope& response) {
            if (handler)
                handler(response.error ? *response.error : protocol::decode<typename Request::Reply>(response.payload));
        });
    }

    template <typename Event>
    void listen(std::function<void(const Event&)> handler) {
        m_listeners[Event::name] = [handler](const protocol::Payload& body) {
            if (const auto event = protocol::decode<Event>(body))
                handler(*event);
        };
    }

    void cancel(int requestId);
    bool isPending(int requestId) const { return m_pending.contains(requestId); }
    bool isBusy() const { return !m_pending.empty(); }
    qint64 processId() const;

signals:
    void lost(const QString& message);
    void busyChanged();

private:
    using RawHandler = std::function<void(const protocol::Envelope&)>;

    struct Pending {
        QPointer<QObject> owner;
        RawHandler handler;
    };

    int post(const char* command, protocol::Payload arguments, QObject* owner, RawHandler handler);
    void flush();
    void startAgent();
    void receive();
    void dispatch(const protocol::Envelope& message);
    void lose(const QString& message);

    QString m_agent;
    QProcess* m_process = nullptr;
    protocol::FrameReader m_reader;
    std::map<int, Pending> m_pending;
    std::map<std::string, std::function<void(const protocol::Payload&)>> m_listeners;
    int m_nextSeq = 1;
    bool m_flushing = false;
};

} // namespace warpglass::client
