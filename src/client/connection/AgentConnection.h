#pragma once

#include "client/connection/HostSurvey.h"
#include "client/connection/Transport.h"
#include "protocol/Framing.h"

#include <QObject>
#include <QPointer>
#include <functional>
#include <map>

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

    const Target& target() const { return m_target; }
    /// Another target hangs up.
    void setTarget(const Target& target);
    void setAskpass(const QString& program) { m_programs.askpass = program; }
    const Transport::Programs& programs() const { return m_programs; }
    /// False for Windows itself.
    bool canHaveAgent() const { return !isOnWindows || m_target.isRemote(); }
    bool isConnected() const { return m_transport != nullptr && m_transport->isReady(); }
    /// Lets the agent go. The requests under way end as cancelled.
    void hangUp();
    /// Sends a heartbeat at once. A caller that keeps the event loop waiting for seconds must do so every second or
    /// two, or else a remote agent takes us for lost.
    void keepAlive();
    /// Tells an agent in WSL afresh what Windows knows. Later requests wait for that.
    void describeHost();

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
        m_listeners[Event::name] = [handler](const protocol::Envelope& message) {
            auto event = protocol::decode<Event>(message.payload);
            if (!event)
                return;
            if constexpr (requires { event->attachment; })
                event->attachment = message.attachment;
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
    void targetChanged();
    /// To a remote target.
    void connected();
    void progressed(const warpglass::Progress& progress);

private:
    using RawHandler = std::function<void(const protocol::Envelope&)>;

    struct Pending {
        QPointer<QObject> owner;
        RawHandler handler;
    };

    using PendingRequests = std::map<int, Pending>;

    int post(const char* command, protocol::Payload arguments, QObject* owner, RawHandler handler);
    void flush();
    void startAgent();
    void receive(const QByteArray& bytes);
    void dispatch(const protocol::Envelope& message);
    void lose(const Error& error);
    PendingRequests drop();
    void failAll(const PendingRequests& requests, const Error& error);

    Transport::Programs m_programs;
    Target m_target;
    Transport* m_transport = nullptr;
    std::string m_outbox;
    protocol::FrameReader m_reader;
    PendingRequests m_pending;
    std::map<std::string, RawHandler> m_listeners;
    int m_nextSeq = 1;
    bool m_surveying = false;
};

} // namespace warpglass::client
