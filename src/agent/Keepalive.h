#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>

namespace warpglass::agent {

/// Writes to the front end. Once the front end has sent a heartbeat, this also tracks whether the connection is alive.
///
/// The agent's heartbeats come from a thread of their own, so that long work is not mistaken for a lost connection.
class Keepalive {
public:
    void start();
    void countReceived(std::size_t bytes) { m_received += bytes; }

    /// Whether no input has arrived for too long. Input that the agent has not read yet counts as having arrived.
    bool hasStopped() const;

    /// Blocks while the front end falls behind, which slows down a program that prints without end. Returns false when
    /// the connection is broken or has gone silent.
    bool write(std::string_view bytes);

private:
    std::uint64_t m_received = 0;
    mutable std::uint64_t m_arrived = 0;
    mutable std::chrono::steady_clock::time_point m_lastArrival;
    std::mutex m_writeMutex;
    std::jthread m_heartbeatThread;
};

} // namespace warpglass::agent
