#pragma once

#include "base/Result.h"
#include "platform/FileDescriptor.h"
#include "platform/Process.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace warpglass::platform {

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

bool exists(const Path& path);
bool isFolder(const Path& path);
bool isExecutableFile(const Path& path);
/// In seconds since 1970; 0 for a file that is not there.
std::uint64_t modificationTime(const Path& path);
Path absolute(const Path& path);
Status writeFile(const Path& path, std::string_view bytes);
/// Overwrites a part of a file.
Status writeInto(const Path& path, std::uint64_t offset, std::string_view bytes);
FileDescriptor openForAppending(const Path& path);
/// Makes or replaces a symbolic link.
Status link(const Path& target, const Path& name);
Status rename(const Path& from, const Path& to);
void remove(const Path& path);
/// For files that cannot be mapped, or that may shrink meanwhile. Empty when it cannot be read.
std::string readFile(const Path& path);
/// The entries whose names begin so, sorted.
std::vector<Path> entriesOf(const Path& folder, std::string_view prefix = {});
/// With every link followed.
Path resolved(const Path& path);

std::optional<Path> findOnPath(std::string_view name, const std::string& searchPath = environmentValue("PATH"));
Path ownExecutable();
int ownProcessId();
/// False for a folder on a file system that is mounted `noexec`.
bool mayHoldPrograms(const Path& folder);

/// The folder that an XDG variable names, or `fallback` under the home folder.
Path userFolder(const char* variable, std::string_view fallback);

/// Not a link to one, and not another user's.
bool isOwnFolder(const Path& path);

/// A lasting folder that only this user can enter.
Result<Path> privateCache(std::string_view name);

} // namespace warpglass::platform
