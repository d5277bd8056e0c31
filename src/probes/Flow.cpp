#include "probes/Flow.h"

namespace warpglass::probes {
namespace {

/// Inline assembly repeats its labels, each time in braces of their own.
class Labels {
public:
    explicit Labels(const std::vector<Statement>& body) : m_body(body) {
        for (std::size_t index = 0; index < body.size(); ++index) {
            if (body[index].kind == Statement::Kind::Label)
                m_indexes[{body[index].scope, body[index].name}] = index;
        }
    }

    std::vector<std::size_t> targetsOf(const Statement& branch) const {
        if (branch.operands.empty() || (branch.operation() != "bra" && branch.operation() != "brx"))
            return {};
        const auto label = find(branch.operands.back(), branch.scope);
        if (!label)
            return {};
        if (branch.operation() == "bra" || *label + 1 == m_body.size())
            return {*label};
        std::vector<std::size_t> targets;
        for (const auto name : m_body[*label + 1].operands) {
            if (const auto target = find(name, branch.scope))
                targets.push_back(*target);
        }
        return targets;
    }

private:
    std::optional<std::size_t> find(std::string_view name, std::optional<std::size_t> scope) const {
        for (;; scope = m_body[*scope].scope) {
            if (const auto found = m_indexes.find({scope, name}); found != m_indexes.end())
                return found->second;
            if (!scope)
                return std::nullopt;
        }
    }

    const std::vector<Statement>& m_body;
    std::map<std::pair<std::optional<std::size_t>, std::string_view>, std::size_t> m_indexes;
};

bool leaves(const Statement& statement) {
    const auto operation = statement.operation();
    return statement.guard.empty() &&
           (operation == "bra" || operation == "brx" || operation == "ret" || operation == "exit");
}

} // namespace

Flow::Flow(const Function& function) : m_body(function.body) {
    const Labels labels(function.body);
    for (const auto& statement : function.body) {
        const bool isInstruction = statement.kind == Statement::Kind::Instruction;
        m_targets.push_back(isInstruction ? labels.targetsOf(statement) : std::vector<std::size_t>());
        m_allTargets.insert(m_targets.back().begin(), m_targets.back().end());
        m_goesOn.push_back(!isInstruction || !leaves(statement));
    }
}

bool Flow::isLive(std::string_view registerName, std::size_t statement) const {
    std::vector<bool> isSeen(m_body.size());
    for (std::vector pending{statement}; !pending.empty();) {
        const auto at = pending.back();
        pending.pop_back();
        if (at == m_body.size() || isSeen[at])
            continue;
        isSeen[at] = true;
        if (m_body[at].reads(registerName))
            return true;
        if (m_body[at].writes(registerName) && m_body[at].guard.empty())
            continue;
        pending.insert(pending.end(), m_targets[at].begin(), m_targets[at].end());
        if (m_goesOn[at])
            pending.push_back(at + 1);
    }
    return false;
}

std::vector<Flow::Facts> Flow::follow(const Step& step) const {
    std::vector facts(m_goesOn.size(), ~Facts());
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
        if (m_goesOn[at])
            arrive(at + 1, after);
    }
    return facts;
}

} // namespace warpglass::probes
