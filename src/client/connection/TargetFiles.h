#pragma once

#include "client/connection/AgentConnection.h"
#include "client/connection/PathMap.h"
#include "protocol/Messages.h"

namespace warpglass::client {

/// Copies files and translates paths between this machine and the target.
/// When there is nothing to copy, a handler may be called from inside the call.
class TargetFiles : public QObject {
    Q_OBJECT

public:
    template <typename Value>
    using Handler = std::function<void(const Result<Value>&)>;

    explicit TargetFiles(AgentConnection& agent);

    const PathMap& paths() const { return m_paths; }
    std::vector<Breakpoint> toTarget(std::vector<Breakpoint> breakpoints) const;

    /// Uploads the program if need be, and passes on the launch with its paths translated for the target.
    void prepare(Launch launch, QObject* owner, const Handler<Launch>& handler);
    /// Does the same for a whole request. A dump is uploaded too, if this machine has a file at its path.
    void prepareRequest(protocol::LaunchRequest request, QObject* owner,
                        const Handler<protocol::LaunchRequest>& handler);

    /// Copies a source file from the target into the cache, and passes on the path of the copy.
    void fetchSource(const std::string& remote, QObject* owner, const Handler<QString>& handler);

    /// Ends all uploads. Their handlers get a `Cancelled` error.
    void cancel();

signals:
    void progressed(const warpglass::Progress& progress);

private:
    void ensureOnTarget(const std::string& local, QObject* owner, const Handler<std::string>& handler);

    AgentConnection& m_agent;
    PathMap m_paths;
};

} // namespace warpglass::client
