#pragma once

#include "client/connection/AgentConnection.h"
#include "model/Capture.h"

namespace warpglass::client {

using SharedCapture = std::shared_ptr<const Captured>;

/// Puts a run's capture together from its pieces. Each `expect` leads to exactly one of the signals.
class CaptureReceiver : public QObject {
    Q_OBJECT
public:
    explicit CaptureReceiver(AgentConnection& connection);

    void expect(const std::optional<CaptureRequest>& request);
    bool isExpecting() const { return m_captured != nullptr; }
    /// Call when the run has ended.
    void giveUp();

signals:
    void captured(const warpglass::client::SharedCapture& capture);
    /// `BadInput` when the agent has refused it, and `Cancelled` when the run was ended first.
    void failed(const warpglass::Error& error);
    /// The run must be made again, with room for so many threads.
    void outgrown(std::uint64_t room);

private:
    void begin(const CaptureShape& shape);
    void end(const CaptureEnding& ending);

    std::shared_ptr<Captured> m_captured;
};

} // namespace warpglass::client
