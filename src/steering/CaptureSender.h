#pragma once

#include "engine/Listener.h"
#include "inject/Channel.h"
#include "model/Capture.h"
#include "steering/ProbedModule.h"

namespace warpglass::steering {

/// Returns the size in bytes of each thread's count of passes.
unsigned counterSize(unsigned pass);
std::uint64_t bytesPerThread(const std::vector<NumberType>& types, unsigned pass);

/// Reads a capture from the GPU, and gives it to the listener in pieces.
///
/// cuda-gdb reads the GPU's memory at about 90 MB/s. So where it can, the injected library copies a large capture.
class CaptureSender {
public:
    struct Source {
        const ProbedModule& module;
        probes::ProbeId probe;
        CaptureShape shape;
        unsigned pass;
    };

    CaptureSender(engine::StopReader& reader, engine::Listener& listener, Source source)
        : m_reader(reader), m_listener(listener), m_source(std::move(source)) {}

    bool isWorthCopying() const;
    /// Finds the addresses that `nextCopy` needs. The program must be halted.
    Status locateColumns();
    /// Returns the next copy to ask the library for, which is empty once all has been sent.
    inject::Answer nextCopy() const;
    Status sendCopy(std::string_view bytes);
    /// Reads and sends what is left through the engine, without the library.
    Status sendRest();

private:
    bool isDone() const { return m_column > m_source.shape.types.size(); }
    bool isAtValues() const { return m_column < m_source.shape.types.size(); }
    unsigned elementSize() const;
    std::uint64_t bytesLeftInColumn() const;
    std::uint64_t totalBytes() const;
    std::string addressOf(unsigned column, std::uint64_t offset) const;
    Status sendPiece(std::string bytes);

    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    Source m_source;
    unsigned m_column = 0; ///< The counts of passes follow the last column of values.
    std::uint64_t m_sentOfColumn = 0;
    std::uint64_t m_sent = 0;
    std::vector<std::uint64_t> m_addresses; ///< This holds the GPU address of each column.
};

} // namespace warpglass::steering
