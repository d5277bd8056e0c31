#pragma once

#include "engine/StopReader.h"
#include "expr/Evaluator.h"

namespace warpglass::inspect {

/// One thread as the evaluator sees it. It reads each thing once, and global memory in whole lines.
///
/// The selected thread reads at once. Any other only notes what it needs, so that the reads of many lanes go to the
/// engine together; see `fetchWanted`.
class CachedThread final : public expr::ThreadState {
public:
    /// What is the same for all the threads of a block.
    struct Block {
        std::map<engine::Fetch, Result<std::string>> fetched;
        std::optional<Kernel> kernel;
    };

    /// `thread` is absent for a thread of the host, and `lane` for the selected thread.
    CachedThread(engine::StopReader& reader, Block& block, std::optional<GpuThread> thread,
                 std::optional<engine::Storage::Lane> lane = std::nullopt)
        : m_reader(reader), m_block(block), m_thread(thread), m_lane(lane) {}

    Result<std::uint64_t> valueOf(const expr::Symbol& symbol) override;
    Result<std::uint64_t> addressOf(const expr::Symbol& symbol) override;
    Result<std::uint64_t> coordinate(std::string_view name) override;
    Result<std::string_view> bytesAt(const expr::Word& address, std::uint64_t size) override;
    bool isRecorded() const override { return m_reader.storage().isRecorded(); }

    /// Returns whether anything was missing since the last call.
    bool takeMissed() { return std::exchange(m_hasMissed, false); }
    /// Reads all that these threads have asked for.
    static Status fetchWanted(engine::Storage& storage, const std::vector<CachedThread*>& threads);

private:
    Result<std::string>& slotOf(const engine::Fetch& fetch, bool& isNew);
    Result<std::string_view> get(const engine::Fetch& fetch);
    Result<std::uint64_t> number(const engine::Fetch& fetch);
    Result<std::string_view> inLine(std::optional<MemorySpace> space, std::uint64_t address, std::uint64_t size);

    engine::StopReader& m_reader;
    Block& m_block;
    std::optional<GpuThread> m_thread;
    std::optional<engine::Storage::Lane> m_lane;
    std::map<engine::Fetch, Result<std::string>> m_fetched;
    std::unordered_map<std::uint64_t, std::string_view> m_hostPages; ///< A long walk looks here millions of times.
    std::vector<engine::Fetch> m_wanted;
    bool m_hasMissed = false;
};

} // namespace warpglass::inspect
