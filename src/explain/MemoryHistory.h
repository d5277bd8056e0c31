#pragma once

#include "explain/FaultCause.h"

/// Explains a bad access by what the program has allocated, freed and passed to the kernel.
namespace warpglass::explain {

struct MemoryHistory {
    FindingCode code = FindingCode::OutOfBounds;
    std::string how; ///< Follows "read 4 bytes". Empty when the history adds to a cause and does not replace it.
    std::string remedy;
    std::string sentences;
    const Allocation* allocation = nullptr; ///< In the evidence.

    void addTo(Finding& finding) const;
};

/// For a known address that is no memory of the GPU's. `isHosts` says that the host has memory there.
std::optional<MemoryHistory> globalMemoryHistory(const FaultEvidence& evidence, std::uint64_t address, bool isHosts);
/// For an access beyond a block's shared memory. Nothing unless the launch's dynamic size can be to blame.
std::optional<MemoryHistory> sharedMemoryHistory(const FaultEvidence& evidence, std::optional<std::uint64_t> offset);
/// For an access to global memory whose address is lost: an argument that points to freed memory or to the host's.
std::optional<MemoryHistory> historyOfArguments(const FaultEvidence& evidence);

/// " at train.py:10" or " in main" for the user's own call in a host stack. Empty when the stack does not tell.
std::string describeCall(const std::vector<SourcePlace>& callers);

} // namespace warpglass::explain
