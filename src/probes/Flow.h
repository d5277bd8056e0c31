#pragma once

#include "probes/Ptx.h"

#include <bitset>
#include <functional>

namespace warpglass::probes {

/// The control-flow graph of a function, with a forward analysis of what holds on all paths.
class Flow {
public:
    /// The caller gives each bit its meaning.
    using Facts = std::bitset<256>;
    /// Maps the facts before a statement, and the statement's index, to the facts after it.
    using Step = std::function<Facts(Facts, std::size_t)>;
    /// A predicate on a statement's index.
    using Test = std::function<bool(std::size_t)>;

    explicit Flow(const Function& function);

    /// Returns, for each statement, the facts that hold on every path to it. No fact holds at the function's start, and
    /// all hold at a statement that is unreachable.
    std::vector<Facts> follow(const Step& step) const;
    /// Returns the indices of the labels that a branch can jump to.
    const std::vector<std::size_t>& targetsOf(std::size_t statement) const { return m_targets[statement]; }
    /// Whether some path from a statement, itself included, reaches a wanted statement before it passes a barrier.
    bool reaches(std::size_t from, const Test& isWanted, const Test& isBarrier) const;
    bool isInLoop(std::size_t statement) const;
    bool isTarget(std::size_t statement) const { return m_allTargets.contains(statement); }

private:
    std::vector<std::vector<std::size_t>> m_targets;
    std::set<std::size_t> m_allTargets;
    std::vector<bool> m_fallsThrough;
};

} // namespace warpglass::probes
