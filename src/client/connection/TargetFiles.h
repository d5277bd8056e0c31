#pragma once

#include "client/connection/AgentConnection.h"
#include "client/connection/PathMap.h"
#include "protocol/Messages.h"

namespace warpglass::client {

/// Moves files, or only their names, between this machine and the target.
/// A handler may be called from inside the call, when there is nothing to move.
class TargetFiles : public QObject {
    Q_OBJECT

public:
    template <typename Value>
    using Handler = std::function<void(const Result<Value>&)>;

    explicit TargetFiles(AgentConnection& agent);

    const PathMap& paths() const { return m_paths; }
    std::vector<Breakpoint> toTarget(std::vector<Breakpoint> breakpoints) const;

    /// Gives the launch in the target's terms, once its program is there.
    void prepare(Launch launch, QObject* owner, const Handler<Launch>& handler);
    /// The same, and for its dump, which is taken to be ours if we have a file at that path.
    void prepare(protocol::LaunchRequest request, QObject* owner, const Handler<protocol::LaunchRequest>& handler);

    /// Gives the path of our copy.
    void fetchSource(const std::string& remote, QObject* owner, const Handler<QString>& handler);

    /// Ends all uploads, whose handlers hear that they were cancelled.
    void cancel();

signals:
    void progressed(const warpglass::Progress& progress);

private:
    void deliver(const std::string& local, QObject* owner, const Handler<std::string>& handler);

    AgentConnection& m_agent;
    PathMap m_paths;
};

} // namespace warpglass::client
