#include "platform/SharedMemory.h"

#include "base/Text.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace warpglass::platform {
namespace {

Error cannotMake(const Path& path) {
    return failure(concat("Cannot make a file in ", path.parent_path().native(), ": ", lastError(), "."));
}

} // namespace

Result<std::unique_ptr<SharedMemory>> SharedMemory::create(const Path& path, std::size_t size) {
    // The zeros are written instead of leaving a sparse file, as a full disk would then crash the other process.
    WG_CHECK(writeFile(path, std::string(size, '\0')));
    const FileDescriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    if (start == MAP_FAILED)
        return cannotMake(path);
    return std::unique_ptr<SharedMemory>(new SharedMemory(start, size));
}

SharedMemory::~SharedMemory() {
    ::munmap(m_start, m_size);
}

Result<FileDescriptor> createNamedPipe(const Path& path) {
    if (::mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0)
        return cannotMake(path);
    FileDescriptor pipe(::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    if (!pipe)
        return cannotMake(path);
    return pipe;
}

} // namespace warpglass::platform
