#pragma once

#include "model/Fault.h"
#include "model/Memory.h"

#include <optional>

/// What a run that looks for a bug works with, and what it leaves.
namespace warpglass {

enum class FindingCode;

/// An instruction that has a check.
struct CheckedSite {
    /// How it may order the accesses of different threads. An access with any order is atomic or volatile.
    enum class Order { None, BlockBarrier, WarpBarrier, Release, Acquire, Both };

    unsigned size = 0; ///< The bytes of an access, or of an operation's result.
    bool writes = false;
    std::optional<MemorySpace> space; ///< It is absent where only the address tells.
    std::string variable;             ///< The symbol of the variable that the address always lies in, if there is one.
    bool isDynamicShared = false;
    Order order = Order::None;
    bool logsValue = false;         ///< It is a store whose events have its value.
    bool loadsCallee = false;       ///< It loads the address of a function that is then called.
    std::size_t offset = 0;         ///< Where it is in the PTX.
    std::vector<SourcePlace> chain; ///< Its line, and then the calls that are known to lead there.
    std::string opcode;
    std::string operands;
};

/// Tells a later run, which records, how to know the bad operation again, and what to say of it.
struct BadOperation {
    enum class Sign {
        Reached,     ///< It is the thread's first pass.
        Result,      ///< Its result has the bits of `value`.
        InShared,    ///< Its address in shared memory is `value`.
        FromStart,   ///< Its address is `value` bytes from the start of an allocation of `allocationSize` bytes.
        Unallocated, ///< Its address is in no allocation.
    };

    ThreadIdx thread;
    int line = 0;
    std::string operands; ///< These are the instruction's, and tell it from the others on its line.
    Sign sign = Sign::Reached;
    std::uint64_t value = 0;
    std::uint64_t allocationSize = 0;
    FindingCode code{};
    std::string message;
    std::string remedy;

    bool operator==(const BadOperation&) const = default;
};

/// Where the first bad operation was. Of a kernel with no checks, only the name may be known.
struct Culprit {
    std::string kernel;
    SourcePlace place;
    std::optional<BlockIdx> block;
    std::optional<ThreadIdx> thread;
};

struct CheckSummary {
    std::optional<Culprit> culprit;
    unsigned checkedKernels = 0;        ///< This and the next count only kernels that were launched.
    std::vector<std::string> unchecked; ///< The names of the kernels that could get no checks.
    std::vector<std::string> notes;     ///< Sentences on why that was, and on what else differed from a plain run.
    bool needsMemoryPool = false; ///< The program has failed for want of PyTorch's pool, and should run again with it.
    bool wasPaused = false; ///< The user has paused the run, which ends it, as checks cannot see where threads wait.

    bool hasCheckedNothing() const { return checkedKernels == 0 && !culprit; }
};

/// Writes a PTX operation such as "sub" as C++ would, for example "-inf - (-inf)". Returns nothing unless it is one of
/// the four basic operations.
std::optional<std::string> asArithmetic(std::string_view operation, const std::string& left, const std::string& right);

/// Returns sentences such as "The checks found no bad operation. 3 kernels had checks, and 1 had none."
std::string describe(const CheckSummary& checks);

} // namespace warpglass
