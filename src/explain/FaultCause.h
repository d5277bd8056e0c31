#pragma once

#include "core/Finding.h"
#include "explain/Access.h"

namespace warpglass::explain {

/// What was read at a GPU fault.
struct FaultEvidence {
    /// What an address has turned out to be.
    enum class Reach {
        None, ///< It cannot be read, or was not tried.
        Global,
        Window, ///< Shared or local memory.
        Host,
    };

    struct Lane {
        ThreadIdx thread;
        std::optional<std::uint32_t> low;
        std::optional<std::uint32_t> high;
        Reach reach = Reach::None;
        bool isGoodWhenMended = false; ///< With the upper half of known memory.

        std::optional<std::uint64_t> address() const;
    };

    struct Known {
        std::string name;
        std::uint64_t address = 0;
    };

    Fault fault; ///< Without its lanes.
    std::string kernel;
    BlockIdx block;
    ThreadIdx focused;
    unsigned warp = 0;
    std::string remark; ///< cuda-gdb's, beside the exception.
    std::optional<Access> access;
    std::vector<Lane> lanes;
    std::vector<Known> pointers; ///< Variables that point into global memory.

    /// An address in global memory, if any is known.
    std::optional<std::uint64_t> anyKnown() const;
};

/// Whether the upper half is what is left of a pointer that was kept in 32 bits, signed or not.
bool looksCut(std::uint64_t address);

struct FaultVerdict {
    Fault fault;
    Finding finding;
    std::optional<ThreadIdx> culprit;
};

FaultVerdict judge(const FaultEvidence& evidence);

} // namespace warpglass::explain
