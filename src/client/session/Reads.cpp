#include "client/session/Reads.h"

#include "protocol/MemoryMessages.h"

#include <QScopedValueRollback>

namespace warpglass::client {

using namespace protocol;

Reads::Reads(AgentConnection& agent) : m_agent(agent) {
    agent.listen<BytesEvent>([this](const BytesEvent& event) {
        if (const auto found = m_memories.find(event.requestId); found != m_memories.end()) {
            found->second.bytes.reserve(found->second.size);
            found->second.bytes += event.attachment;
        }
    });
    agent.listen<RowsEvent>([this](const RowsEvent& event) {
        if (event.requestId != m_laneRead || !m_laneOwner)
            return;
        if (event.expressions)
            m_laneHandlers.expressions(*event.expressions);
        else
            m_laneHandlers.rows(event.rows);
    });
}

int Reads::send(const SnapshotRequest& request, bool afterStop) {
    const auto id = std::make_shared<int>();
    return *id = m_agent.send(TakeSnapshot{{}, request, {afterStop}}, this, [this, id](const Result<Snapshot>& reply) {
        const auto asker = m_snapshots.extract(*id);
        if (!asker || !asker.mapped().first)
            return;
        reply ? asker.mapped().second(*reply) : report(reply.error());
    });
}

int Reads::send(const LanesRequest& request, bool afterStop) {
    const auto id = std::make_shared<int>();
    return *id = m_agent.send(ReadLanes{{}, request, {afterStop}}, this, [this, id](const auto& reply) {
        if (*id != m_laneRead || !m_laneOwner)
            return;
        m_laneRead = 0;
        const auto finished = std::exchange(m_laneHandlers, {}).finished;
        if (!reply)
            report(reply.error());
        finished(static_cast<bool>(reply));
    });
}

template <typename Request>
int Reads::claimOrSend(Usual<Request>& usual, const Request& request) {
    if (m_serving && usual.request == request && m_agent.isPending(usual.ahead))
        return std::exchange(usual.ahead, 0);
    m_agent.cancel(std::exchange(usual.ahead, 0));
    return send(request, false);
}

void Reads::snapshot(const SnapshotRequest& request, QObject* owner, SnapshotHandler handler) {
    m_snapshots[claimOrSend(m_usualSnapshot, request)] = {owner, std::move(handler)};
    // Any other is for a hover, or for one panel.
    if (m_serving && m_snapshots.size() == 1)
        m_usualSnapshot.request = request;
}

void Reads::lanes(const LanesRequest& request, QObject* owner, LaneHandlers handlers) {
    m_agent.cancel(m_laneRead);
    m_laneOwner = owner;
    m_laneHandlers = std::move(handlers);
    m_laneRead = claimOrSend(m_usualLanes, request);
    m_usualLanes.request = request;
}

void Reads::memory(const MemoryRequest& request, QObject* owner, MemoryHandler handler) {
    for (auto each = m_memories.begin(); each != m_memories.end();) {
        if (each->second.owner == owner)
            m_agent.cancel(each->first);
        each = each->second.owner == owner ? m_memories.erase(each) : std::next(each);
    }
    const auto id = std::make_shared<int>();
    *id = m_agent.send(
        ReadMemory{{}, request}, this, [this, id, handler = std::move(handler)](const Result<MemoryRead>& reply) {
            auto reading = m_memories.extract(*id);
            if (!reading || !reading.mapped().owner)
                return;
            auto& [asker, size, bytes] = reading.mapped();
            if (reply && (!reply->place || bytes.size() == size))
                handler({*reply, std::move(bytes)});
            else
                handler({{.problem = reply ? "A part of the memory is missing." : reply.error().message}});
        });
    m_memories[*id] = {owner, request.size};
}

void Reads::cancelAll() {
    for (const auto& [id, reading] : m_memories)
        m_agent.cancel(id);
    for (const auto& [id, asker] : m_snapshots)
        m_agent.cancel(id);
    m_agent.cancel(m_laneRead);
}

void Reads::dropAll() {
    cancelAll();
    m_snapshots.clear();
    m_memories.clear();
    m_laneRead = 0;
}

void Reads::askAhead() {
    if (m_usualSnapshot.request)
        m_usualSnapshot.ahead = send(*m_usualSnapshot.request, true);
    if (m_usualLanes.request)
        m_usualLanes.ahead = send(*m_usualLanes.request, true);
}

void Reads::serve(const std::function<void()>& invalidate) {
    const QScopedValueRollback serving(m_serving, true);
    invalidate();
    forgetAhead();
}

void Reads::forgetAhead() {
    const auto forget = [this](auto& usual) {
        m_agent.cancel(usual.ahead);
        if (usual.ahead != 0)
            usual = {};
    };
    forget(m_usualSnapshot);
    forget(m_usualLanes);
}

void Reads::report(const Error& error) {
    if (error.kind != ErrorKind::WrongState)
        emit failed(error);
}

} // namespace warpglass::client
