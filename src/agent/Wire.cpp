#include "agent/Wire.h"

#include "platform/Process.h"
#include "protocol/Heartbeat.h"
#include "protocol/Messages.h"

#include <algorithm>

namespace warpglass::agent {

using protocol::Envelope;

Wire::Wire(platform::EventLoop& loop)
    : m_input(loop, platform::standardInput, -1, [this](std::string_view bytes) { receive(bytes); }) {}

void Wire::receive(std::string_view bytes) {
    m_keepalive.countReceived(bytes.size());
    m_reader.feed(bytes);
    while (!m_fault) {
        auto next = m_reader.next();
        if (!next)
            m_fault = next.error();
        if (!next || !*next)
            return;
        auto& message = **next;
        if (message.name == protocol::Cancel::name) {
            if (const auto cancel = protocol::decode<protocol::Cancel>(message.payload))
                m_cancelled.insert(cancel->requestId);
        }
        if (message.name == protocol::heartbeatEvent)
            m_keepalive.start();
        if (message.type == Envelope::Type::Request)
            m_queue.push_back(std::move(message));
    }
}

std::deque<Envelope>::const_iterator Wire::nextRequest() const {
    return std::ranges::find_if(m_queue, [this](const Envelope& request) {
        if (request.name == protocol::Input::name)
            return !m_inputFull;
        const auto read =
            m_programRunning ? protocol::decode<protocol::Deferrable>(request.payload) : protocol::Deferrable{};
        return !read || !read->afterStop;
    });
}

std::optional<Envelope> Wire::takeRequest() {
    const auto next = nextRequest();
    if (next == m_queue.end())
        return std::nullopt;
    auto request = *next;
    m_queue.erase(next);
    m_current = request.seq;
    m_currentMoves = request.name == protocol::Continue::name;
    return request;
}

void Wire::respond(const Envelope& request, const Result<protocol::Payload>& result) {
    send({.type = Envelope::Type::Response,
          .name = request.name,
          .requestSeq = request.seq,
          .error = result ? std::nullopt : std::optional(result.error()),
          .payload = result ? *result : nullptr});
    // A read that waits for the next stop can be older than this request, and keeps its cancellation.
    std::erase_if(m_cancelled,
                  [&](int seq) { return seq <= request.seq && std::ranges::count(m_queue, seq, &Envelope::seq) == 0; });
    m_current = 0;
    for (auto& event : std::exchange(m_heldBack, {}))
        send(std::move(event));
}

void Wire::send(Envelope envelope) {
    envelope.seq = m_nextSeq++;
    m_outputBroken = m_outputBroken || !m_keepalive.write(protocol::frame(envelope));
}

bool Wire::isClosed() const {
    return m_input.atEnd() || m_outputBroken || m_fault || platform::terminationRequested() || m_keepalive.hasStopped();
}

bool Wire::isWaiting(std::string_view command) const {
    return std::ranges::any_of(m_queue, [&](const Envelope& each) { return each.name == command; });
}

bool Wire::isCurrentCancelled() const {
    const bool programMoves = m_current == 0 || m_currentMoves;
    return wasCancelledEarly() || isSessionEnding() || (programMoves && isWaiting(protocol::Pause::name));
}

bool Wire::isSessionEnding() const {
    return isClosed() || isWaiting(protocol::Terminate::name) || isWaiting(protocol::Disconnect::name);
}

} // namespace warpglass::agent
