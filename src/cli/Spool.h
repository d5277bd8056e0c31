#pragma once

#include "base/Result.h"

#include <QTemporaryFile>
#include <memory>

namespace warpglass::cli {

/// Keeps any amount of bytes in bounded memory: the first megabytes there, and the rest in a temporary file.
class Spool {
public:
    /// On failure these bytes are dropped, and the earlier ones are still kept.
    Status append(std::string_view bytes);
    /// Returns up to `most` bytes from `offset` on, or an empty string at the end.
    std::string read(std::uint64_t offset, std::size_t most) const;
    std::uint64_t size() const { return m_head.size() + m_sizeInFile; }
    void clear() { *this = {}; }

private:
    std::string m_head;
    std::unique_ptr<QTemporaryFile> m_file;
    std::uint64_t m_sizeInFile = 0;
};

} // namespace warpglass::cli
