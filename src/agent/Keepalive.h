#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <thread>

namespace warpglass::agent {

/// Writes to the front end and, once that has sent a heartbeat, keeps track of whether the connection lives.
///
/// Our own heartbeats come from a thread that does nothing else, so that long work does not pass for a lost connection.
class Keepalive {
public:
    void start();
    void countReceived(std::size_t bytes) { m_received += bytes; }

    /// Nothing has arrived for too long, whether or not we have had the time to read it.
    bool hasStopped() const;

    /// Waits for a front end that falls behind, which slows down a program that prints without end.
    /// False when the connection is broken or has stopped.
    bool write(std::string_view bytes);

private:
    std::uint64_t m_received = 0;
    mutable std::uint64_t m_arrived = 0;
    mutable std::chrono::steady_clock::time_point m_lastArrival;
    std::mutex m_writing;
    std::jthread m_beating;
};

} // namespace warpglass::agent
