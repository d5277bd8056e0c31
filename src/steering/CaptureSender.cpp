#include "steering/CaptureSender.h"

#include "binary/Bytes.h"

#include <algorithm>

namespace warpglass::steering {
namespace {

constexpr std::uint64_t pieceSize = std::uint64_t{1} << 22U;
constexpr std::uint64_t copySize = std::uint64_t{1} << 24U;

/// Turns each thread's count of passes into a byte that says whether it reached the wanted pass.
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

std::string CaptureSender::addressOf(unsigned column, std::uint64_t offset) const {
    const auto probe = m_source.probe;
    const bool holdsValues = column < m_source.shape.types.size();
    return m_source.module.addressOf(holdsValues ? probes::columnSymbol(probe, column) : probes::passesSymbol(probe),
                                     offset);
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
        WG_TRY(bytes, m_reader.memory().readGlobal(addressOf(m_column, m_sentOfColumn),
                                                   std::min(pieceSize, bytesLeftInColumn())));
        WG_CHECK(sendPiece(std::move(bytes)));
    }
    return Done{};
}

bool CaptureSender::isWorthCopying() const {
    return totalBytes() > pieceSize;
}

Status CaptureSender::locateColumns() {
    for (unsigned column = 0; column <= m_source.shape.types.size(); ++column) {
        WG_TRY(address, m_reader.memory().numberOf(addressOf(column, 0)));
        m_addresses.push_back(address);
    }
    return Done{};
}

inject::Answer CaptureSender::nextCopy() const {
    if (isDone())
        return {};
    return {.copyAddress = m_addresses.at(m_column) + m_sentOfColumn,
            .copySize = std::min(copySize, bytesLeftInColumn())};
}

Status CaptureSender::sendCopy(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += pieceSize)
        WG_CHECK(sendPiece(std::string(bytes.substr(at, pieceSize))));
    return Done{};
}

} // namespace warpglass::steering
