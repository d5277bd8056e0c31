#pragma once

#include "explain/Access.h"
#include "model/Finding.h"

namespace warpglass::explain {

/// A piece of memory that the program has allocated.
struct Allocation {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    bool isFreed = false; ///< The memory was freed before the launch was made.
    std::vector<SourcePlace> allocatedAt;
    std::vector<SourcePlace> freedAt;

    bool holds(std::uint64_t byte) const { return byte - address < size; }
};

/// What was read at a GPU fault.
struct FaultEvidence {
    /// What an address has turned out to be.
    enum class Reach {
        None, ///< The address cannot be read, or no read was tried.
        Global,
        Window, ///< Shared or local memory.
        Host,
    };

    struct Lane {
        ThreadIdx thread;
        std::optional<std::uint32_t> low;
        std::optional<std::uint32_t> high;
        Reach reach = Reach::None;
        bool isValidWithUpperHalf = false; ///< The address is valid if it gets the upper half of a known address.

        std::optional<std::uint64_t> address() const;
    };

    struct Known {
        std::string name;
        std::uint64_t address = 0;
    };

    /// A pointer among the launch's arguments.
    struct Argument {
        unsigned position = 0; ///< Counted from 1.
        bool isMember = false; ///< The argument is a struct that holds the pointer.
        std::uint64_t address = 0;
        bool isHosts = false;
    };

    struct SharedMemory {
        std::uint64_t staticBytes = 0;
        std::uint64_t dynamicBytes = 0;
        bool namesDynamic = false; ///< The kernel is known to use an `extern __shared__` array.
    };

    Fault fault; ///< `fault.lanes` is empty; `judge` fills it in.
    std::string kernel;
    BlockIdx block;
    ThreadIdx focused;
    unsigned warp = 0;
    std::string remark; ///< The text that cuda-gdb printed with the exception.
    std::optional<Access> access;
    std::vector<Lane> lanes;
    std::vector<Known> pointers; ///< Variables that point into global memory.

    /// These come from the injected library, and are empty in a session that has none.
    std::vector<SourcePlace> launchedFrom;
    std::optional<SharedMemory> sharedMemory;
    std::vector<Argument> arguments;
    /// The allocations that the arguments point into, and those at or near the lanes' addresses.
    std::vector<Allocation> allocations;

    /// Returns some valid address in global memory, if any is known.
    std::optional<std::uint64_t> anyKnown() const;
};

/// Whether an address looks like a pointer that was truncated to 32 bits, and then zero- or sign-extended.
bool looksTruncated(std::uint64_t address);

struct FaultVerdict {
    Fault fault;
    Finding finding;
    std::optional<ThreadIdx> culprit;
};

FaultVerdict judge(const FaultEvidence& evidence);

} // namespace warpglass::explain
