#include "playback/DataFlow.h"

#include "base/Text.h"
#include "record/Effects.h"

#include <algorithm>

namespace warpglass::playback {

std::pair<std::string_view, std::string_view> slotOf(const probes::Statement& statement) {
    const auto inside = between(statement.text, "[", "]").value_or("");
    const auto plus = inside.find('+');
    return {trim(inside.substr(0, plus)), plus == std::string_view::npos ? "0" : trim(inside.substr(plus + 1))};
}

std::optional<std::uint64_t> DataFlow::bitsAt(const Touch& at) const {
    return m_trace.stepAt(at.moment).bits > 0 ? std::optional(m_trace.valueAt(at.moment, at.thread % lanesPerWarp))
                                              : std::nullopt;
}

bool DataFlow::isResult(Moment moment) const {
    return m_trace.stepAt(moment).role == Role::Result || m_trace.stepAt(moment).role == Role::Load;
}

std::optional<DataFlow::Touch> DataFlow::writerOf(const Touch& reader, std::string_view registerName) const {
    const auto run = m_playback.runOf(reader.thread);
    // All the results of one instruction are written after all its operands are read.
    auto before = reader.moment;
    while (itemIndexOf(before) > 0 && isResult(*run->before(before)) &&
           &statementAt(*run->before(before)) == &statementAt(reader.moment))
        before = *run->before(before);
    const auto write = run->lastWrite(registerName, run->activationAt(reader.moment), before);
    return write ? std::optional(Touch{*write, reader.thread}) : std::nullopt;
}

/// Finds the `st.param` before `end` that filled what the load reads. An empty `slot` stands for a function's result.
DataFlow::Passed DataFlow::withSource(Passed passed, const Touch& load, Moment end, std::string_view slot) const {
    const auto run = m_playback.runOf(load.thread);
    const auto offset = slotOf(statementAt(load.moment)).second;
    const auto results = record::resultsOf(statementAt(load.moment));
    const auto element =
        static_cast<std::size_t>(std::ranges::find(results, m_trace.stepAt(load.moment).name) - results.begin());
    const auto& call = run->activationAt(end);
    for (auto at = run->before(end); at && &run->activationAt(*at) == &call; at = run->before(*at)) {
        const auto& statement = statementAt(*at);
        if (m_trace.stepAt(*at).role != Role::Pass || statement.operands.size() < 2 ||
            slotOf(statement).second != offset || (!slot.empty() && slotOf(statement).first != slot))
            continue;
        const auto values = probes::wordsOf(statement.operands[1]);
        passed.source = element < values.size() ? writerOf({*at, load.thread}, values[element]) : std::nullopt;
        passed.isConstant = !passed.source;
        break;
    }
    return passed;
}

DataFlow::Passed DataFlow::passedTo(const Touch& load) const {
    const auto run = m_playback.runOf(load.thread);
    const auto& call = run->activationAt(load.moment);
    const auto parameters = probes::parametersOf(*call.function);
    const auto parameter =
        std::ranges::find(parameters, slotOf(statementAt(load.moment)).first, &probes::Parameter::name);
    if (parameter == parameters.end()) {
        const auto end = run->before(momentOf(recordIndexOf(load.moment)));
        if (!end || m_trace.stepAt(*end).role != Role::Return)
            return {Passed::Role::UnrecordedResult};
        return withSource({.role = Passed::Role::Result, .inCallee = *end}, load, *end, "");
    }
    const auto position = static_cast<std::size_t>(parameter - parameters.begin());
    if (call.depth == 0)
        return {Passed::Role::LaunchArgument, position};
    const auto& operands = call.caller != nullptr ? statementAt(call.call).operands : std::vector<std::string_view>();
    const auto list = std::find_if(operands.rbegin(), operands.rend(), [](auto each) { return each.starts_with('('); });
    const auto arguments = probes::wordsOf(list != operands.rend() ? *list : "");
    const Passed argument{Passed::Role::Argument, position, load.moment};
    return position < arguments.size() ? withSource(argument, load, call.call, arguments[position]) : argument;
}

} // namespace warpglass::playback
