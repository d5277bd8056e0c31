#pragma once

#include "client/connection/AgentConnection.h"
#include "model/Capture.h"

namespace warpglass::client {

using SharedCapture = std::shared_ptr<const Captured>;

/// Assembles a run's capture from the pieces that the agent sends. Each expected capture ends in exactly one signal.
class CaptureReceiver : public QObject {
    Q_OBJECT
public:
    explicit CaptureReceiver(AgentConnection& connection);

    void expect(const std::optional<CaptureRequest>& request);
    bool isExpecting() const { return m_captured != nullptr; }
    /// Fails the expected capture as cancelled, because its run has ended.
    void abandon();

signals:
    void captured(const warpglass::client::SharedCapture& capture);
    /// The error is `BadInput` when the agent refused the capture, and `Cancelled` when the run ended first.
    void failed(const warpglass::Error& error);
    /// The launch had more threads than the buffer holds, so the run must be repeated with room for `room` threads.
    void overflowed(std::uint64_t room);

private:
    void begin(const CaptureShape& shape);
    void end(const CaptureEnding& ending);

    std::shared_ptr<Captured> m_captured;
};

} // namespace warpglass::client
