#pragma once

#include "core/Result.h"
#include "os/FileDescriptor.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace warpglass::os {

using Path = std::filesystem::path;

/// A file's bytes, paged in as they are looked at.
class MappedFile {
public:
    /// `role` names the file in messages: "program", "dump".
    static Result<std::unique_ptr<MappedFile>> open(const Path& path, std::string_view role);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    std::string_view bytes() const { return {static_cast<const char*>(m_start), m_size}; }

private:
    MappedFile() = default;

    void* m_start = nullptr;
    std::size_t m_size = 0;
};

/// A folder that only this user can enter, removed with all in it. Its path never needs quoting.
/// Making one also removes those that were left by a process that was killed.
class TemporaryFolder {
public:
    static Result<std::unique_ptr<TemporaryFolder>> create();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const Path& path() const { return m_path; }

private:
    TemporaryFolder(Path path, FileDescriptor lock) : m_path(std::move(path)), m_lock(std::move(lock)) {}

    Path m_path;
    FileDescriptor m_lock;
};

bool exists(const Path& path);
bool isFolder(const Path& path);
bool isExecutableFile(const Path& path);
Path absolute(const Path& path);
Status writeFile(const Path& path, std::string_view bytes);
FileDescriptor openForAppending(const Path& path);
/// Makes or replaces a symbolic link.
Status link(const Path& target, const Path& name);
Status rename(const Path& from, const Path& to);
void remove(const Path& path);
std::optional<Path> findOnPath(std::string_view name);
Path ownExecutable();

/// The folder that an XDG variable names, or `fallback` under the home folder.
Path userFolder(const char* variable, std::string_view fallback);

struct AddressRange {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

/// The address ranges that a process has reserved and may not touch. CUDA keeps device memory in such ranges.
std::vector<AddressRange> reservedRanges(int processId);

} // namespace warpglass::os
