#include "probes/Whereabouts.h"

#include <algorithm>

namespace warpglass::probes {
namespace {

/// A bit for each of a variable's locations.
using Places = Flow::Facts;

class Tracker {
public:
    Tracker(const Function& function, const Flow& flow, std::vector<Location> locations)
        : m_function(function), m_flow(flow), m_locations(std::move(locations)), m_written(function.body.size()),
          m_claims(function.body.size()) {
        Places once;
        for (std::size_t at = 0; at < m_written.size(); ++at) {
            m_written[at] = placesWhere([&](const Location& each) {
                return !each.registerName.empty() && function.body[at].writes(each.registerName);
            });
            m_merging |= once & m_written[at];
            once |= m_written[at];
        }
        const auto inMemory = placesWhere([](const Location& each) { return !each.symbol.empty(); });
        m_set = flow.follow([&](Places set, std::size_t at) {
            return set | inMemory | (function.body[at].guard.empty() ? m_written[at] : Places());
        });
    }

    std::optional<Location> firstSet(Places places, std::size_t statement) const {
        for (std::size_t index = 0; index < m_locations.size(); ++index) {
            if (places[index] && m_set[statement][index])
                return m_locations[index];
        }
        return std::nullopt;
    }

    /// Those that hold the variable before a statement.
    Places holders(const std::vector<LocationRange>& ranges, std::size_t statement) {
        for (const auto& range : ranges)
            take(range);
        const auto facts = m_flow.follow([&](Places places, std::size_t at) { return after(places, at); });
        return trusted(facts[statement], statement);
    }

private:
    Places placesWhere(const std::function<bool(const Location&)>& test) const {
        Places places;
        for (std::size_t index = 0; index < m_locations.size(); ++index)
            places[index] = test(m_locations[index]);
        return places;
    }

    std::size_t instructionBefore(std::size_t at) const {
        while (at > 0 && m_function.body[at].kind != Statement::Kind::Instruction)
            --at;
        return at;
    }

    void take(const LocationRange& range) {
        const auto start = m_function.labelled(range.start);
        const auto end = m_function.labelled(range.end);
        if (!start || !end)
            return;
        const auto place = placesWhere([&](const Location& each) { return each == range.location; });
        m_assignments[*start] = place;
        // A range that ends because its register is overwritten says nothing of the variable.
        const auto last = instructionBefore(*end);
        if ((m_written[last] & place).none())
            m_assignments.try_emplace(*end);
        for (auto at = *start + 1; at <= *end; ++at) {
            m_claims[at] = place;
            // One that goes on all the same was two, with an assignment between them.
            if (at < last && (m_written[at] & place).any())
                m_assignments[at] = place;
        }
    }

    Places copiedFrom(std::size_t at) const {
        const auto& statement = m_function.body[at];
        if (statement.operation() != "mov" || !statement.guard.empty() || statement.operands.size() != 2 ||
            statement.operands[0].starts_with('{'))
            return {};
        return placesWhere([&](const Location& each) { return each.registerName == statement.operands[1]; });
    }

    /// Two ranges in a row with one register are joined, which hides the second assignment. So nothing is sure where
    /// the list names a register that the paths do not, unless it is unset, or an assignment would have to write it.
    Places trusted(Places places, std::size_t at) const {
        const bool isInDoubt = m_function.body[at].kind == Statement::Kind::Instruction &&
                               (m_claims[at] & m_set[at] & ~m_merging & ~places).any();
        return isInDoubt ? Places() : places;
    }

    Places after(Places places, std::size_t at) const {
        places = trusted(places, at);
        if (m_written[at].any())
            places = (places & copiedFrom(at)).any() ? places | m_written[at] : places & ~m_written[at];
        const auto assignment = m_assignments.find(at);
        if (assignment == m_assignments.end() || (places & assignment->second).any())
            return places;
        // nvcc also follows copies of a value that the variable no longer has.
        const auto last = instructionBefore(at);
        const bool mayBeStale = (m_written[last] & assignment->second & m_merging).any() && copiedFrom(last).any();
        return mayBeStale ? Places() : assignment->second;
    }

    const Function& m_function;
    const Flow& m_flow;
    std::vector<Location> m_locations;
    Places m_merging; ///< Registers that are written in several places, to merge the values of several paths.
    std::map<std::size_t, Places> m_assignments;
    /// These three are by statement.
    std::vector<Places> m_written;
    std::vector<Places> m_set;
    std::vector<Places> m_claims;
};

} // namespace

std::optional<Location> sureLocation(const Function& function, const Flow& flow, const Entry::Value& recorded,
                                     std::size_t statement) {
    if (recorded.location)
        return Tracker(function, flow, {*recorded.location}).firstSet(~Places(), statement);
    std::vector<Location> locations;
    for (const auto& range : recorded.ranges) {
        if (range.location && std::ranges::count(locations, *range.location) == 0)
            locations.push_back(*range.location);
    }
    locations.resize(std::min(locations.size(), Places().size()));
    Tracker tracker(function, flow, std::move(locations));
    return tracker.firstSet(tracker.holders(recorded.ranges, statement), statement);
}

} // namespace warpglass::probes
