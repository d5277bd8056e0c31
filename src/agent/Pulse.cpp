#include "agent/Pulse.h"

#include "os/FileDescriptor.h"
#include "protocol/Framing.h"
#include "protocol/Heartbeat.h"

#include <climits>
#include <condition_variable>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace warpglass::agent {
namespace {

/// Then PIPE_BUF bytes can be written without blocking.
bool becomesWritable(int patienceMs) {
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    return ::poll(&output, 1, patienceMs) > 0;
}

} // namespace

void Pulse::start() {
    if (m_beating.joinable())
        return;
    m_beating = std::jthread([this, beat = protocol::heartbeatFrame()](const std::stop_token& stop) {
        std::condition_variable_any alarm;
        std::unique_lock lock(m_writing);
        while (!alarm.wait_for(lock, stop, protocol::heartbeatInterval, [&] { return stop.stop_requested(); })) {
            if (becomesWritable(0))
                os::writeAll(STDOUT_FILENO, beat);
        }
    });
}

bool Pulse::hasStopped() const {
    if (!m_beating.joinable())
        return false;
    int unread = 0;
    ::ioctl(STDIN_FILENO, FIONREAD, &unread);
    const auto now = std::chrono::steady_clock::now();
    if (const auto arrived = m_received + static_cast<std::uint64_t>(unread);
        std::exchange(m_arrived, arrived) != arrived)
        m_lastArrival = now;
    return now - m_lastArrival > protocol::heartbeatInterval * protocol::missedHeartbeats;
}

bool Pulse::write(std::string_view bytes) {
    if (!m_beating.joinable())
        return os::writeAll(STDOUT_FILENO, bytes);
    const std::scoped_lock lock(m_writing);
    while (!bytes.empty()) {
        if (becomesWritable(200)) {
            const auto piece = bytes.substr(0, PIPE_BUF);
            if (!os::writeAll(STDOUT_FILENO, piece))
                return false;
            bytes.remove_prefix(piece.size());
        } else if (hasStopped()) {
            return false;
        }
    }
    return true;
}

} // namespace warpglass::agent
