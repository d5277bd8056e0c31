#pragma once

#include "engine/StopReader.h"
#include "probes/ProbeData.h"

namespace warpglass::steering {

/// The memory that a watchpoint's expression has named, with enough of its type to tell what a store has changed.
class WatchTarget {
public:
    /// Evaluates the expression in the selected frame. `WrongState` means that it may work elsewhere, and `BadInput`
    /// that it never will.
    static Result<WatchTarget> find(engine::StopReader& reader, const std::string& expression);

    probes::WatchedRange range() const;
    /// `kernel` is the name of the kernel that made the store.
    bool isTouchedBy(const probes::Hit& store, const std::string& kernel) const;
    /// Returns a text such as "4 bytes of global memory at 0x7ffdd3e00200".
    std::string describe() const;
    /// `record` is the address of that hit on the GPU.
    Result<Change> changeBy(engine::StopReader& reader, const probes::Hit& store, const std::string& record) const;

private:
    struct SharedBlock {
        std::string kernel;
        BlockIdx block;
        std::uint64_t flatBlock = 0;
    };

    Status locate(engine::StopReader& reader, const std::string& space);

    std::string m_name;
    std::uint64_t m_address = 0;
    std::uint64_t m_size = 0;
    std::vector<std::uint64_t> m_extents; ///< These are an array's lengths, the outermost first.
    std::string m_elementType;
    std::uint64_t m_elementSize = 0;
    std::optional<SharedBlock> m_sharedBlock; ///< It is set only for shared memory.
};

} // namespace warpglass::steering
