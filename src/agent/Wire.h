#pragma once

#include "agent/Keepalive.h"
#include "platform/EventLoop.h"
#include "protocol/Framing.h"

#include <deque>
#include <set>

namespace warpglass::agent {

/// The connection to the front end, on standard input and output.
///
/// Requests are served one at a time, in order. Queued requests are looked at early only to see whether they cancel the
/// current work.
class Wire {
public:
    explicit Wire(platform::EventLoop& loop);

    /// Makes the next request the current one.
    std::optional<protocol::Envelope> takeRequest();
    bool hasRequest() const { return nextRequest() != m_queue.end(); }
    /// While the program runs, reads that are meant for its next stop stay in the queue.
    void setProgramRunning(bool running) { m_programRunning = running; }
    /// While the program is behind in reading its input, further input stays in the queue, so that its sender waits.
    void setInputFull(bool full) { m_inputFull = full; }
    int currentRequest() const { return m_current; }
    void respond(const protocol::Envelope& request, const Result<protocol::Payload>& result);

    template <typename Event>
    void emitEvent(const Event& event) {
        send(envelopeOf(event));
    }

    /// Holds the event back until the current request has had its response, as editors expect of a stop.
    template <typename Event>
    void emitAfterResponse(const Event& event) {
        if (m_current == 0)
            emitEvent(event);
        else
            m_heldBack.push_back(envelopeOf(event));
    }

    bool isClosed() const;
    /// Set when the front end sent something that is not the protocol.
    const std::optional<Error>& fault() const { return m_fault; }
    bool wasCancelledEarly() const { return m_cancelled.contains(m_current); }
    bool isCurrentCancelled() const;
    bool isSessionEnding() const;

private:
    template <typename Event>
    static protocol::Envelope envelopeOf(const Event& event) {
        protocol::Envelope envelope{
            .type = protocol::Envelope::Type::Event, .name = Event::name, .payload = protocol::encode(event)};
        if constexpr (requires { event.attachment; })
            envelope.attachment = event.attachment;
        return envelope;
    }

    std::deque<protocol::Envelope>::const_iterator nextRequest() const;
    void receive(std::string_view bytes);
    void send(protocol::Envelope envelope);
    bool isWaiting(std::string_view command) const;

    Keepalive m_keepalive;
    protocol::FrameReader m_reader;
    platform::Stream m_input;
    std::deque<protocol::Envelope> m_queue;
    std::vector<protocol::Envelope> m_heldBack;
    std::set<int> m_cancelled;
    std::optional<Error> m_fault;
    bool m_programRunning = false;
    bool m_inputFull = false;
    bool m_outputBroken = false;
    bool m_currentMoves = false;
    int m_current = 0;
    int m_nextSeq = 1;
};

} // namespace warpglass::agent
