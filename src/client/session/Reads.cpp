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
        const auto pending = m_snapshots.extract(*id);
        if (!pending || !pending.mapped().first)
            return;
        reply ? pending.mapped().second(*reply) : report(reply.error());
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
int Reads::claimOrSend(Prefetch<Request>& prefetched, const Request& request) {
    if (m_isRefreshing && prefetched.request == request && m_agent.isPending(prefetched.id))
        return std::exchange(prefetched.id, 0);
    m_agent.cancel(std::exchange(prefetched.id, 0));
    return send(request, false);
}

void Reads::snapshot(const SnapshotRequest& request, QObject* owner, SnapshotHandler handler) {
    m_snapshots[claimOrSend(m_snapshotPrefetch, request)] = {owner, std::move(handler)};
    // Only the first snapshot of a refresh is worth prefetching. Any other is for a hover, or for a single panel.
    if (m_isRefreshing && m_snapshots.size() == 1)
        m_snapshotPrefetch.request = request;
}

void Reads::lanes(const LanesRequest& request, QObject* owner, LaneHandlers handlers) {
    m_agent.cancel(m_laneRead);
    m_laneOwner = owner;
    m_laneHandlers = std::move(handlers);
    m_laneRead = claimOrSend(m_lanesPrefetch, request);
    m_lanesPrefetch.request = request;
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
            auto& [reader, size, bytes] = reading.mapped();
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
    for (const auto& [id, pending] : m_snapshots)
        m_agent.cancel(id);
    m_agent.cancel(m_laneRead);
}

void Reads::dropAll() {
    cancelAll();
    m_snapshots.clear();
    m_memories.clear();
    m_laneRead = 0;
}

void Reads::prefetch() {
    if (m_snapshotPrefetch.request)
        m_snapshotPrefetch.id = send(*m_snapshotPrefetch.request, true);
    if (m_lanesPrefetch.request)
        m_lanesPrefetch.id = send(*m_lanesPrefetch.request, true);
}

void Reads::runRefresh(const std::function<void()>& invalidate) {
    const QScopedValueRollback refreshing(m_isRefreshing, true);
    invalidate();
    cancelPrefetch();
}

void Reads::cancelPrefetch() {
    const auto forget = [this](auto& prefetched) {
        m_agent.cancel(prefetched.id);
        if (prefetched.id != 0)
            prefetched = {};
    };
    forget(m_snapshotPrefetch);
    forget(m_lanesPrefetch);
}

void Reads::report(const Error& error) {
    if (error.kind != ErrorKind::WrongState)
        emit failed(error);
}

} // namespace warpglass::client
