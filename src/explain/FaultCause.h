#pragma once

#include "explain/Access.h"
#include "model/Finding.h"

namespace warpglass::explain {

/// A piece of memory that the program has allocated.
struct Allocation {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool isFreed = false; ///< Before the launch was made.
    std::vector<SourcePlace> allocatedAt;
    std::vector<SourcePlace> freedAt;

    bool holds(std::uint64_t byte) const { return byte - address < size; }
};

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

    /// A pointer among the launch's arguments.
    struct Argument {
        unsigned position = 0; ///< From 1.
        bool isMember = false; ///< The argument is a struct that holds it.
        std::uint64_t address = 0;
        bool isHosts = false;
    };

    struct SharedMemory {
        std::uint64_t staticBytes = 0;
        std::uint64_t dynamicBytes = 0;
        bool namesDynamic = false; ///< The kernel is known to use an `extern __shared__` array.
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

    /// These come from the injected library, and are empty in a session that has none.
    std::vector<SourcePlace> launchedFrom;
    std::optional<SharedMemory> sharedMemory;
    std::vector<Argument> arguments;
    std::vector<Allocation>
        allocations; ///< Those that the arguments point into, and those at or near the lanes' addresses.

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
