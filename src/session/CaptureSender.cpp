#include "session/CaptureSender.h"

#include "binary/Bytes.h"

#include <algorithm>
#include <sys/mman.h>

namespace warpglass::session {
namespace {

constexpr std::uint64_t pieceSize = std::uint64_t{1} << 22U;
constexpr std::uint64_t bufferSize = std::uint64_t{1} << 26U;
/// Each detour costs a halt, in which cuda-gdb could have read 4 MB.
constexpr std::uint64_t leastWorthCopying = std::uint64_t{1} << 24U;

/// From each thread's count of its passes.
std::string reachedIn(std::string counts, unsigned pass) {
    const auto goal = std::max(pass, 1U);
    if (goal == 1)
        return counts;
    const auto size = counterSize(pass);
    std::string reached(counts.size() / size, '\0');
    for (std::size_t index = 0; index < reached.size(); ++index) {
        const auto count = size == 1 ? binary::readAt<std::uint8_t>(counts, index)
                                     : binary::readAt<std::uint32_t>(counts, index * size);
        reached[index] = count == goal ? 1 : 0;
    }
    return reached;
}

std::int64_t argument(std::uint64_t number) {
    return static_cast<std::int64_t>(number);
}

} // namespace

unsigned counterSize(unsigned pass) {
    return pass > 255 ? 4 : 1;
}

std::uint64_t bytesPerThread(const std::vector<NumberType>& types, unsigned pass) {
    std::uint64_t bytes = counterSize(pass);
    for (const auto& type : types)
        bytes += type.size;
    return bytes;
}

unsigned CaptureSender::elementSize() const {
    return isAtValues() ? m_source.shape.types[m_column].size : counterSize(m_source.pass);
}

std::uint64_t CaptureSender::bytesLeftInColumn() const {
    return m_source.shape.threads() * elementSize() - m_sentOfColumn;
}

std::uint64_t CaptureSender::totalBytes() const {
    return m_source.shape.threads() * bytesPerThread(m_source.shape.types, m_source.pass);
}

std::string CaptureSender::nextAddress() const {
    const auto probe = m_source.probe;
    return m_source.module.addressOf(isAtValues() ? probes::columnSymbol(probe, m_column) : probes::passesSymbol(probe),
                                     m_sentOfColumn);
}

Status CaptureSender::sendPiece(std::string bytes) {
    m_sent += bytes.size();
    m_sentOfColumn += bytes.size();
    m_listener.capturePiece(isAtValues() ? std::optional(m_column) : std::nullopt,
                            isAtValues() ? std::move(bytes) : reachedIn(std::move(bytes), m_source.pass));
    if (bytesLeftInColumn() == 0) {
        ++m_column;
        m_sentOfColumn = 0;
    }
    m_listener.report({"Reading the capture", static_cast<int>(100 * m_sent / totalBytes())});
    return m_listener.isCancelled() ? Status(badInput("Reading it was cancelled.")) : Done{};
}

Status CaptureSender::sendRest() {
    while (!isDone()) {
        WG_TRY(bytes, m_debugger.memory().readGlobal(nextAddress(), std::min(pieceSize, bytesLeftInColumn())));
        WG_CHECK(sendPiece(std::move(bytes)));
    }
    return Done{};
}

Status CaptureSender::sendCopy() {
    const auto size = std::min(bufferSize, bytesLeftInColumn());
    for (std::uint64_t at = 0; at < size; at += pieceSize) {
        WG_TRY(bytes, m_debugger.memory().readHost(m_buffer + at, std::min(pieceSize, size - at)));
        WG_CHECK(sendPiece(std::move(bytes)));
    }
    return Done{};
}

Result<bool> CaptureSender::sendByCopies(const debugger::Halt& halt, std::optional<std::uint64_t> returned) {
    auto& detours = m_debugger.detours();
    if (!m_copier && totalBytes() >= leastWorthCopying) {
        m_copier = halt.selection.hostThread;
        WG_CHECK(detours.begin(halt, "mmap",
                               {0, argument(bufferSize), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0}));
        return false;
    }
    const bool succeeded =
        m_copier && returned && (m_buffer == 0 ? argument(*returned) > 0 : (*returned & 0xffffffffU) == 0);
    if (!succeeded)
        WG_CHECK(sendRest());
    else if (m_buffer == 0)
        m_buffer = *returned;
    else
        WG_CHECK(sendCopy());
    if (isDone())
        return true;
    WG_TRY(source, m_debugger.memory().numberOf(nextAddress()));
    WG_CHECK(
        detours.begin(halt, "cuMemcpyDtoH_v2",
                      {argument(m_buffer), argument(source), argument(std::min(bufferSize, bytesLeftInColumn()))}));
    return false;
}

} // namespace warpglass::session
