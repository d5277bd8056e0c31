#include "cli/Spool.h"

#include "base/Text.h"

#include <QDir>

namespace warpglass::cli {

Status Spool::append(std::string_view bytes) {
    constexpr std::size_t mostInMemory = std::size_t{8} << 20U;
    if (!m_file && m_head.size() + bytes.size() <= mostInMemory) {
        m_head += bytes;
        return Done{};
    }
    // If the temporary folder does not exist, Qt returns an empty path and would put the file in the root folder.
    if (!m_file && QDir::tempPath().isEmpty())
        return failure("The folder for temporary files, which TMPDIR names, does not exist.");
    if (!m_file) {
        m_file = std::make_unique<QTemporaryFile>();
        // The file is unbuffered, so that a full disk fails the very write that meets it.
        static_cast<QIODevice&>(*m_file).open(QIODevice::ReadWrite | QIODevice::Unbuffered);
    }
    const auto length = static_cast<qint64>(bytes.size());
    if (!m_file->isOpen() || !m_file->seek(static_cast<qint64>(m_sizeInFile)) ||
        m_file->write(bytes.data(), length) != length)
        return failure(concat("A temporary file in ", QDir::tempPath().toStdString(), " cannot be written: ",
                              m_file->error() != QFile::NoError ? m_file->errorString().toStdString() : "it is full",
                              "."));
    m_sizeInFile += bytes.size();
    return Done{};
}

std::string Spool::read(std::uint64_t offset, std::size_t most) const {
    const auto length = std::min<std::uint64_t>(most, size() - std::min(offset, size()));
    auto bytes = m_head.substr(std::min<std::uint64_t>(offset, m_head.size()), length);
    if (bytes.size() < length && m_file->seek(static_cast<qint64>(offset + bytes.size() - m_head.size())))
        bytes += m_file->read(static_cast<qint64>(length - bytes.size())).toStdString();
    return bytes;
}

} // namespace warpglass::cli
