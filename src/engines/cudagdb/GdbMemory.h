#pragma once

#include "engine/StopReader.h"
#include "engines/cudagdb/Inferior.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

/// Reads memory through files that cuda-gdb dumps, which is far faster than MI. With the focus on the host, reads are
/// right only while `MemoryGuard` is raised.
class GdbMemory final : public engine::Memory {
public:
    GdbMemory(MiChannel& channel, Inferior& inferior, const platform::Path& scratch)
        : m_channel(channel), m_inferior(inferior), m_file(scratch / "bytes") {}

    Result<std::uint64_t> numberOf(std::string_view expression) override;

    Result<std::string> readHost(std::uint64_t address, std::uint64_t size);
    Status writeHost(std::uint64_t address, std::string_view bytes);
    Result<std::string> readGlobal(std::string_view address, std::uint64_t size) override;
    Status writeGlobal(std::string_view address, std::string_view bytes) override;

    Result<std::string> read(MemorySpace space, std::uint64_t address, std::uint64_t size) override;
    Status write(MemorySpace space, std::uint64_t address, std::string_view bytes) override;
    Result<std::vector<bool>> canRead(MemorySpace space, const std::vector<std::uint64_t>& addresses) override;
    Result<std::vector<platform::Mapping>> mappings() override { return m_inferior.mappings(); }

private:
    Result<std::string> dump(std::string_view kind, const std::string& what, std::uint64_t size);

    MiChannel& m_channel;
    Inferior& m_inferior;
    platform::Path m_file;
};

} // namespace warpglass::cudagdb
