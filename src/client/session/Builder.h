#pragma once

#include "client/connection/TargetFiles.h"
#include "protocol/RunMessages.h"

#include <QProcess>

namespace warpglass::client {

/// Runs a launch's build command where its program is: on the target, or here for one that is to be uploaded.
class Builder : public QObject {
    Q_OBJECT
public:
    Builder(AgentConnection& agent, const TargetFiles& files);
    ~Builder() override;

    /// With no command, the handler is called at once.
    void run(const Launch& launch, const std::function<void(const Status&)>& handler);
    /// The handler is then never called.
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
    QPointer<QObject> m_owner; ///< Of the build that is under way.
};

} // namespace warpglass::client
