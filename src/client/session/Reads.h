#pragma once

#include "client/connection/AgentConnection.h"
#include "model/Memory.h"
#include "protocol/Messages.h"

namespace warpglass::client {

/// The reads of a stopped program that are under way. One that is dropped never calls its handler.
class Reads : public QObject {
    Q_OBJECT

public:
    using SnapshotHandler = std::function<void(const Snapshot&)>;
    /// A read that has failed or was cancelled has no place, and says why.
    using MemoryHandler = std::function<void(MemoryBlock)>;

    struct LaneHandlers {
        std::function<void(const std::vector<LaneRow>&)> rows;
        std::function<void(bool complete)> finished;
        /// Comes first, when the agent was asked to choose them.
        std::function<void(const std::vector<std::string>&)> expressions;
    };

    explicit Reads(AgentConnection& agent);

    void snapshot(const SnapshotRequest& request, QObject* owner, SnapshotHandler handler);
    /// Replaces the last read of lanes, if that is still under way.
    void lanes(const LanesRequest& request, QObject* owner, LaneHandlers handlers);

    /// Replaces the owner's last read of memory, if that is still under way.
    void memory(const MemoryRequest& request, QObject* owner, MemoryHandler handler);

    /// The handlers of lanes and of memory hear that they were not completed.
    void cancelAll();
    void dropAll();

    /// Call right after sending a step. Asks ahead for what was read at the last stop, which saves a round trip.
    void askAhead();
    /// Call with what makes the views read. What they ask for and was asked ahead is not sent again.
    void serve(const std::function<void()>& invalidate);
    /// Call when the step has ended in no stop.
    void forgetAhead();

signals:
    void failed(const warpglass::Error& error);

private:
    template <typename Request>
    struct Usual {
        std::optional<Request> request;
        int ahead = 0; ///< Its id, from when it is asked ahead until a view claims it.
    };

    struct MemoryReading {
        QPointer<QObject> owner;
        std::uint64_t size = 0;
        std::string bytes;
    };

    int send(const SnapshotRequest& request, bool afterStop);
    int send(const LanesRequest& request, bool afterStop);
    template <typename Request>
    int claimOrSend(Usual<Request>& usual, const Request& request);
    void report(const Error& error);

    AgentConnection& m_agent;
    std::map<int, std::pair<QPointer<QObject>, SnapshotHandler>> m_snapshots;
    std::map<int, MemoryReading> m_memories;
    int m_laneRead = 0;
    QPointer<QObject> m_laneOwner;
    LaneHandlers m_laneHandlers;
    Usual<SnapshotRequest> m_usualSnapshot;
    Usual<LanesRequest> m_usualLanes;
    bool m_serving = false;
};

} // namespace warpglass::client
