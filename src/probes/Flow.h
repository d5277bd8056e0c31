#pragma once

#include "probes/Ptx.h"

#include <bitset>
#include <functional>

namespace warpglass::probes {

/// The paths through a function, and what holds on all of them.
class Flow {
public:
    /// The caller gives each bit its meaning.
    using Facts = std::bitset<256>;
    /// Takes the facts before a statement, and its index; gives those after it.
    using Step = std::function<Facts(Facts, std::size_t)>;
    /// Takes a statement's index.
    using Test = std::function<bool(std::size_t)>;

    explicit Flow(const Function& function);

    /// For each statement, the facts that every path to it brings. None holds at the function's start, and all do
    /// where no path leads.
    std::vector<Facts> follow(const Step& step) const;
    /// The index of the label that a branch leads to, for each of its labels.
    const std::vector<std::size_t>& targetsOf(std::size_t statement) const { return m_targets[statement]; }
    /// Whether some path from a statement, itself included, comes to one that is wanted before one that is a barrier.
    bool reaches(std::size_t from, const Test& isWanted, const Test& isBarrier) const;
    bool isInLoop(std::size_t statement) const;
    bool isTarget(std::size_t statement) const { return m_allTargets.contains(statement); }

private:
    std::vector<std::vector<std::size_t>> m_targets;
    std::set<std::size_t> m_allTargets;
    std::vector<bool> m_goesOn;
};

} // namespace warpglass::probes
