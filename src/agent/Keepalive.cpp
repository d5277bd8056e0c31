#include "agent/Keepalive.h"

#include "platform/FileDescriptor.h"
#include "protocol/Framing.h"
#include "protocol/Heartbeat.h"

#include <condition_variable>

namespace warpglass::agent {

void Keepalive::start() {
    if (m_heartbeatThread.joinable())
        return;
    m_heartbeatThread = std::jthread([this, beat = protocol::heartbeatFrame()](const std::stop_token& stop) {
        std::condition_variable_any alarm;
        std::unique_lock lock(m_writeMutex);
        while (!alarm.wait_for(lock, stop, protocol::heartbeatInterval, [&] { return stop.stop_requested(); })) {
            if (platform::becomesWritable(platform::standardOutput, 0))
                platform::writeAll(platform::standardOutput, beat);
        }
    });
}

bool Keepalive::hasStopped() const {
    if (!m_heartbeatThread.joinable())
        return false;
    const auto now = std::chrono::steady_clock::now();
    if (const auto arrived = m_received + platform::unreadBytes(platform::standardInput);
        std::exchange(m_arrived, arrived) != arrived)
        m_lastArrival = now;
    return now - m_lastArrival > protocol::heartbeatInterval * protocol::missedHeartbeats;
}

bool Keepalive::write(std::string_view bytes) {
    if (!m_heartbeatThread.joinable())
        return platform::writeAll(platform::standardOutput, bytes);
    const std::scoped_lock lock(m_writeMutex);
    while (!bytes.empty()) {
        if (platform::becomesWritable(platform::standardOutput, 200)) {
            const auto piece = bytes.substr(0, platform::atomicWriteSize);
            if (!platform::writeAll(platform::standardOutput, piece))
                return false;
            bytes.remove_prefix(piece.size());
        } else if (hasStopped()) {
            return false;
        }
    }
    return true;
}

} // namespace warpglass::agent
