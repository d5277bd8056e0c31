#pragma once

#include "platform/Files.h"

namespace warpglass::platform {

/// A new file of zeros that is mapped into memory, for another process to map too.
class SharedMemory {
public:
    static Result<std::unique_ptr<SharedMemory>> create(const Path& path, std::size_t size);
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    void* start() const { return m_start; }

private:
    SharedMemory(void* start, std::size_t size) : m_start(start), m_size(size) {}

    void* m_start;
    std::size_t m_size;
};

/// Creates and opens a named pipe. Reading it never blocks, and does not reach the end when a writer closes it.
Result<FileDescriptor> createNamedPipe(const Path& path);

} // namespace warpglass::platform
