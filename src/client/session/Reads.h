#pragma once

#include "client/connection/AgentConnection.h"
#include "model/Memory.h"
#include "protocol/Messages.h"

namespace warpglass::client {

/// Tracks the pending reads of a stopped program. A read that is dropped never calls its handler.
class Reads : public QObject {
    Q_OBJECT

public:
    using SnapshotHandler = std::function<void(const Snapshot&)>;
    /// After a failed or cancelled read, the block has no `place`, and its `problem` says why.
    using MemoryHandler = std::function<void(MemoryBlock)>;

    struct LaneHandlers {
        std::function<void(const std::vector<LaneRow>&)> rows;
        std::function<void(bool complete)> finished;
        /// Is called before `rows`, if the request left the choice of expressions to the agent.
        std::function<void(const std::vector<std::string>&)> expressions;
    };

    explicit Reads(AgentConnection& agent);

    void snapshot(const SnapshotRequest& request, QObject* owner, SnapshotHandler handler);
    /// Replaces the last read of lanes, if that is still under way.
    void lanes(const LanesRequest& request, QObject* owner, LaneHandlers handlers);

    /// Replaces the owner's last read of memory, if that is still under way.
    void memory(const MemoryRequest& request, QObject* owner, MemoryHandler handler);

    /// Cancels every read. The handlers of lane and memory reads are still told that they were not completed.
    void cancelAll();
    void dropAll();

    /// Queues the last stop's reads behind a step that has just been sent, which saves a round trip at the next stop.
    void prefetch();
    /// Runs `invalidate`, which makes the views read. A read that equals a prefetched one takes that over, unsent.
    void runRefresh(const std::function<void()>& invalidate);
    /// Cancels the prefetched reads that no view has claimed, as when the step has not ended in a stop.
    void cancelPrefetch();

signals:
    void failed(const warpglass::Error& error);

private:
    template <typename Request>
    struct Prefetch {
        std::optional<Request> request;
        int id = 0; ///< The id of the prefetched request, or 0 once a view has claimed it.
    };

    struct MemoryReading {
        QPointer<QObject> owner;
        std::uint64_t size = 0;
        std::string bytes;
    };

    int send(const SnapshotRequest& request, bool afterStop);
    int send(const LanesRequest& request, bool afterStop);
    template <typename Request>
    int claimOrSend(Prefetch<Request>& prefetched, const Request& request);
    void report(const Error& error);

    AgentConnection& m_agent;
    std::map<int, std::pair<QPointer<QObject>, SnapshotHandler>> m_snapshots;
    std::map<int, MemoryReading> m_memories;
    int m_laneRead = 0;
    QPointer<QObject> m_laneOwner;
    LaneHandlers m_laneHandlers;
    Prefetch<SnapshotRequest> m_snapshotPrefetch;
    Prefetch<LanesRequest> m_lanesPrefetch;
    bool m_isRefreshing = false;
};

} // namespace warpglass::client
