#include "probes/Flow.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

std::vector<std::size_t> branchTargets(const Function& function, const Statement& branch) {
    if (!branch.isInstruction() || branch.operands.empty() || !isAnyOf(branch.operation(), {"bra", "brx"}))
        return {};
    const auto label = function.labelSeenFrom(branch.operands.back(), branch.scope);
    if (!label)
        return {};
    if (branch.operation() == "bra" || *label + 1 == function.body.size())
        return {*label};
    std::vector<std::size_t> targets;
    for (const auto name : function.body[*label + 1].operands) {
        if (const auto target = function.labelSeenFrom(name, branch.scope))
            targets.push_back(*target);
    }
    return targets;
}

} // namespace

Flow::Flow(const Function& function) {
    for (const auto& statement : function.body) {
        m_targets.push_back(branchTargets(function, statement));
        m_allTargets.insert(m_targets.back().begin(), m_targets.back().end());
        m_fallsThrough.push_back(!statement.isInstruction() || !statement.guard.empty() ||
                                 !isAnyOf(statement.operation(), {"bra", "brx", "ret", "exit"}));
    }
}

std::vector<Flow::Facts> Flow::follow(const Step& step) const {
    std::vector facts(m_fallsThrough.size(), ~Facts());
    std::vector<bool> isReached(facts.size());
    std::vector<std::size_t> pending;
    const auto arrive = [&](std::size_t at, const Facts& brought) {
        if (at == facts.size() || (isReached[at] && (facts[at] & brought) == facts[at]))
            return;
        facts[at] &= brought;
        isReached[at] = true;
        pending.push_back(at);
    };
    for (arrive(0, {}); !pending.empty();) {
        const auto at = pending.back();
        pending.pop_back();
        const auto after = step(facts[at], at);
        for (const auto target : m_targets[at])
            arrive(target, after);
        if (m_fallsThrough[at])
            arrive(at + 1, after);
    }
    return facts;
}

bool Flow::reaches(std::size_t from, const Test& isWanted, const Test& isBarrier) const {
    std::vector<bool> isSeen(m_fallsThrough.size());
    for (std::vector pending{from}; !pending.empty();) {
        const auto at = pending.back();
        pending.pop_back();
        if (at >= isSeen.size() || isSeen[at])
            continue;
        isSeen[at] = true;
        if (isWanted(at))
            return true;
        if (isBarrier(at))
            continue;
        pending.insert(pending.end(), m_targets[at].begin(), m_targets[at].end());
        if (m_fallsThrough[at])
            pending.push_back(at + 1);
    }
    return false;
}

bool Flow::isInLoop(std::size_t statement) const {
    const auto leadsBack = [&](std::size_t at) {
        return (m_fallsThrough[at] && at + 1 == statement) || std::ranges::count(m_targets[at], statement) > 0;
    };
    return reaches(statement, leadsBack, [](std::size_t) { return false; });
}

} // namespace warpglass::probes
