#pragma once

#include "core/Memory.h"
#include "core/Result.h"
#include "os/Files.h"

namespace warpglass::debugger {

class MiChannel;

/// The program's memory as bytes. An address on the GPU is an expression, so that it can name a symbol.
/// What cannot be reached is an error of kind `BadInput`.
class Memory {
public:
    Memory(MiChannel& channel, const os::Path& scratch) : m_channel(channel), m_file(scratch / "bytes") {}

    /// "(unsigned long)&symbol+16".
    static std::string addressOf(std::string_view symbol, std::uint64_t offset = 0);

    /// Of an integer or a pointer.
    Result<std::uint64_t> numberOf(std::string_view expression);

    Result<std::string> readHost(std::uint64_t address, std::uint64_t size);
    Status writeHost(std::uint64_t address, std::string_view bytes);
    Result<std::string> readGlobal(std::string_view address, std::uint64_t size);
    /// In words of four bytes.
    Status writeGlobal(std::string_view address, std::string_view bytes);

    /// Shared and local memory are the selected thread's. From host code, `MemoryGuard` must be up.
    Result<std::string> read(MemorySpace space, std::uint64_t address, std::uint64_t size);
    Status write(MemorySpace space, std::uint64_t address, std::string_view bytes);
    /// For each address, whether its byte can be read.
    Result<std::vector<bool>> canRead(MemorySpace space, const std::vector<std::uint64_t>& addresses);

private:
    Result<std::string> dump(std::string_view kind, const std::string& what, std::uint64_t size);

    MiChannel& m_channel;
    os::Path m_file;
};

} // namespace warpglass::debugger
