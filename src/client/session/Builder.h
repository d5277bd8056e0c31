#pragma once

#include "client/connection/TargetFiles.h"
#include "protocol/RunMessages.h"

namespace warpglass::client {

/// Runs a launch's build command on the target, or on this machine if the program is to be uploaded.
class Builder : public QObject {
    Q_OBJECT
public:
    Builder(AgentConnection& agent, const TargetFiles& files);

    /// If the launch has no build command, the handler is called at once.
    void run(const Launch& launch, const std::function<void(const Status&)>& handler);
    /// Stops the build that is under way. Its handler is never called.
    void cancel();

signals:
    /// `folder` is where the command ran.
    void built(const warpglass::protocol::BuildReply& result, const QString& folder);
    void progressed(const warpglass::Progress& progress);

private:
    void runHere(const Launch& launch);
    void conclude(const Result<protocol::BuildReply>& result);

    AgentConnection& m_agent;
    const TargetFiles& m_files;
    std::function<void(const Status&)> m_handler;
    QString m_folder;
    int m_request = 0;
    QPointer<QObject> m_owner; ///< Owns the request or the process of the build that is under way.
};

} // namespace warpglass::client
