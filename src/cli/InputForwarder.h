#pragma once

#include "cli/Spool.h"
#include "client/session/DebugSession.h"

#include <semaphore>

namespace warpglass::cli {

/// Passes our standard input on to the program, and reads no further ahead than the agent takes it.
/// It must live until the process exits, because the thread that reads cannot be woken.
class InputForwarder : public QObject {
    Q_OBJECT
public:
    /// With `mayRunAgain` the input is kept, so that a second run of the program gets all of it too.
    InputForwarder(client::DebugSession& session, bool mayRunAgain);

    /// Drops the input that was kept, and with it any temporary file.
    void discard() { m_input.clear(); }

signals:
    void failed(const warpglass::Error& error);

private:
    void followState();
    void startReading();
    void take(const std::string& bytes);
    void advance();

    client::DebugSession& m_session;
    const bool m_keepsInput;
    Spool m_input;
    std::uint64_t m_sent = 0;       ///< The number of bytes of `m_input` that this run has been sent.
    std::unique_ptr<QObject> m_run; ///< Owns the requests of the run under way; null between runs.
    bool m_isSending = false;
    bool m_hasReader = false;
    bool m_isReading = false;
    bool m_isAtEnd = false;
    std::binary_semaphore m_readWanted{0};
};

} // namespace warpglass::cli
