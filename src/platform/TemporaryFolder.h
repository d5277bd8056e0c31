#pragma once

#include "platform/Files.h"

namespace warpglass::platform {

/// A folder that only this user can enter, and that is removed with its contents. On Linux, its path never needs
/// quoting.
class TemporaryFolder {
public:
    static Result<std::unique_ptr<TemporaryFolder>> create();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    /// Removes the temporary folders that killed processes have left behind. Call it before this process creates any,
    /// because on Linux it cannot tell its own folders from abandoned ones.
    static void sweep();
    /// Arranges that removing `folder` also removes the temporary files that one cuda-gdb and the driver leave behind.
    /// `cudaGdbsOwn` is that cuda-gdb's folder, TMPDIR/cuda-dbg/PID.
    static void alsoRemove(const Path& folder, const Path& cudaGdbsOwn);

    const Path& path() const { return m_path; }

private:
    TemporaryFolder(Path path, FileDescriptor lock) : m_path(std::move(path)), m_lock(std::move(lock)) {}

    Path m_path;
    FileDescriptor m_lock;
};

} // namespace warpglass::platform
