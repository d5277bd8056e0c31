#pragma once

#include "client/connection/Target.h"

#include <QByteArray>

/// Turning a shell on the target into our agent, over the one connection that there is.
///
/// A script goes to the shell's input. It reports in lines that begin with a marker, so that whatever a login script
/// prints is passed over. When it asks, the agent's bytes follow. It ends by becoming the agent.
namespace warpglass::client {

QByteArray bootstrapScript(const QByteArray& agent);

class BootstrapReader {
public:
    enum class Stage { Connecting, CheckingSystem, Copying, StartingAgent, Ready };

    /// Once the stage is `Ready`, gives back the bytes that are the agent's already.
    QByteArray feed(const QByteArray& bytes);
    Stage stage() const { return m_stage; }

    /// Names the step that failed, going by how far it came and what the client printed.
    QString explainFailure(const Target& target, const QByteArray& errors) const;

private:
    Stage m_stage = Stage::Connecting;
    QByteArray m_line;
    QByteArray m_chatter; ///< Since the last marker.
};

bool warnsOfChangedHostKey(const QByteArray& errors);

} // namespace warpglass::client
