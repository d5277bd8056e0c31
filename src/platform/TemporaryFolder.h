#pragma once

#include "platform/Files.h"

namespace warpglass::platform {

/// A folder that only this user can enter, removed with all in it. Its path never needs quoting.
class TemporaryFolder {
public:
    static Result<std::unique_ptr<TemporaryFolder>> create();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    /// Removes those that were left by a process that was killed.
    static void sweep();
    /// When `folder` is removed, so is what one cuda-gdb and the driver have left in the temporary folder.
    /// `cudaGdbsOwn` is TMPDIR/cuda-dbg/PID.
    static void entrust(const Path& folder, const Path& cudaGdbsOwn);

    const Path& path() const { return m_path; }

private:
    TemporaryFolder(Path path, FileDescriptor lock) : m_path(std::move(path)), m_lock(std::move(lock)) {}

    Path m_path;
    FileDescriptor m_lock;
};

} // namespace warpglass::platform
