#pragma once

#include "protocol/Framing.h"

#include <chrono>

/// Over a network, both ends send this event. Each disconnects after `missedHeartbeats` intervals of complete silence.
namespace warpglass::protocol {

constexpr auto heartbeatEvent = "warpglass/heartbeat";
constexpr std::chrono::seconds heartbeatInterval{2};
constexpr int missedHeartbeats = 5;

inline std::string heartbeatFrame() {
    return frame({.type = Envelope::Type::Event, .name = heartbeatEvent});
}

} // namespace warpglass::protocol
