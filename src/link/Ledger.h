#pragma once

#include "inject/LibraryMessages.h"

#include <deque>
#include <map>
#include <optional>

namespace warpglass::link {

struct Allocation : inject::Allocated {
    std::optional<inject::Callers> freedBy;
    std::uint64_t freedAfter = 0; ///< The serial of the last launch before it was freed.

    bool holds(std::uint64_t byte) const { return byte - address < size; }
    /// How far a byte lies outside it.
    std::uint64_t distanceTo(std::uint64_t byte) const;
};

/// What the program has allocated, freed and launched, as the injected library tells it. Past its bounds it forgets
/// the oldest launches and frees, and takes no more allocations.
class Ledger {
public:
    static constexpr std::size_t mostLaunches = 8192;
    static constexpr std::size_t mostAllocations = 262144;
    static constexpr std::size_t mostFrees = 4096;

    /// Passes over the messages that are not about those.
    void take(const inject::Message& message);

    /// The launches that are not known to have ended, in the order of their calls.
    const std::deque<inject::Launched>& unfinished() const { return m_launches; }
    const inject::KernelDescribed& kernelOf(const inject::Launched& launch) const;
    bool hasSeenLaunch() const { return m_lastSerial > 0; }
    /// The most launches that any one kernel of a module has had.
    unsigned mostLaunchesIn(std::uint32_t module) const;

    /// The allocation that held a byte when a launch was made. If none did, the last one that had held it before.
    /// Its `freedBy` is set only in that second case.
    std::optional<Allocation> allocationAt(std::uint64_t byte, std::uint64_t launch) const;
    /// The allocation that is nearest to a byte, of those that have not been freed.
    std::optional<Allocation> nearestTo(std::uint64_t byte) const;

private:
    using Allocations = std::map<std::uint64_t, Allocation>;

    Allocations::iterator release(Allocations::iterator allocation, const inject::Callers& callers);
    void reject(const inject::Rejected& rejected);

    std::map<std::uint32_t, inject::KernelDescribed> m_kernels;
    std::map<std::uint32_t, unsigned> m_launchCounts; ///< By kernel.
    std::deque<inject::Launched> m_launches;
    std::uint64_t m_lastSerial = 0;
    Allocations m_live;
    std::deque<Allocation> m_freed; ///< The latest first.
};

} // namespace warpglass::link
