#pragma once

#include "core/Capture.h"
#include "session/Listener.h"
#include "session/ProbedModule.h"

namespace warpglass::session {

/// In bytes, of each thread's count of its passes.
unsigned counterSize(unsigned pass);
std::uint64_t bytesPerThread(const std::vector<NumberType>& types, unsigned pass);

/// Reads a capture from the GPU, and gives it to the listener in pieces.
///
/// cuda-gdb reads the GPU's memory at about 90 MB/s. So where it can, the program copies a large capture to its own.
class CaptureSender {
public:
    struct Source {
        const ProbedModule& module;
        probes::ProbeId probe;
        CaptureShape shape;
        unsigned pass;
    };

    CaptureSender(debugger::Debugger& debugger, Listener& listener, Source source)
        : m_debugger(debugger), m_listener(listener), m_source(std::move(source)) {}

    /// For a host thread that can make a detour, and then again with what each detour has returned.
    /// True when all is sent. Otherwise the program is to be resumed.
    Result<bool> sendByCopies(const debugger::Halt& halt, std::optional<std::uint64_t> returned);
    bool isCopyingOn(int hostThread) const { return m_copier == hostThread; }
    /// Through cuda-gdb alone.
    Status sendRest();

private:
    bool isDone() const { return m_column > m_source.shape.types.size(); }
    bool isAtValues() const { return m_column < m_source.shape.types.size(); }
    unsigned elementSize() const;
    std::uint64_t bytesLeftInColumn() const;
    std::uint64_t totalBytes() const;
    std::string nextAddress() const;
    Status sendPiece(std::string bytes);
    Status sendCopy();

    debugger::Debugger& m_debugger;
    Listener& m_listener;
    Source m_source;
    unsigned m_column = 0; ///< The counts of passes come after the last.
    std::uint64_t m_sentOfColumn = 0;
    std::uint64_t m_sent = 0;
    std::optional<int> m_copier;
    std::uint64_t m_buffer = 0; ///< In the program.
};

} // namespace warpglass::session
