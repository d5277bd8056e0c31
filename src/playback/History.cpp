#include "playback/History.h"

#include "base/SourcePath.h"
#include "model/Expression.h"
#include "playback/Hits.h"
#include "playback/Provenance.h"
#include "playback/RegisterTypes.h"

#include <algorithm>

namespace warpglass::playback {
namespace {

/// A copy is worth showing only before a guarded load, as the lanes that skip the load keep its value.
bool isPlainCopy(const Step& step) {
    const auto& body = step.point.function->body;
    const auto* next = step.point.index + 1 < body.size() ? &body[step.point.index + 1] : nullptr;
    return !step.point.statement().copied().empty() &&
           (next == nullptr || next->guard.empty() || !next->writes(step.name));
}

class HistoryWriter {
public:
    HistoryWriter(const Playback& playback, const FramePoint& frame, expr::Radix radix)
        : m_playback(playback), m_trace(playback.trace()), m_frame(frame), m_warp(frame.run->thread() / lanesPerWarp),
          m_evaluator(playback, radix, expr::Detail::Usual) {
        m_history.lane = frame.run->lane();
    }

    History take() { return std::move(m_history); }

    /// A value is listed with the line that gave it: the one that the thread ran last, or another thread's store.
    void listValues(const std::string& expression) {
        const auto& run = *m_frame.run;
        const auto& call = run.activationAt(m_frame.moment);
        const SourcePlace* earlier = nullptr;
        std::optional<Value> last;
        std::optional<Error> problem;
        for (auto at = run.from(momentOf(call.beforeGap != nullptr ? 0 : call.firstRecord)); at; at = run.after(*at)) {
            const auto& step = m_trace.stepAt(*at);
            if ((step.role != Role::Line && step.role != Role::Return) || step.point.function != call.function ||
                (call.depth > 0 && &run.activationAt(*at) != &call))
                continue;
            const auto& place = m_trace.code().levelsAt(step.point).front().place;
            if (!isInFramesCall(step.point) || !meansTheSame(expression, step))
                continue;
            const auto& checked = m_evaluator.check(expression, {m_frame.run, *at, 0, *at});
            problem = checked || last ? problem : checked.error();
            const auto value = checked ? m_evaluator.evaluate(expression, {m_frame.run, *at, 0, *at}) : Value();
            if (value.wasRead() && std::exchange(last, value) != value &&
                !addRow(*at, placeOfWrite(*checked, *at, earlier != nullptr ? *earlier : place), "",
                        valuesOf(expression, *at)))
                return;
            earlier = step.role == Role::Line && !m_trace.code().isStepStop(step.point) && earlier ? earlier : &place;
        }
        const auto& here = m_evaluator.check(expression, m_frame);
        if (!last)
            m_history.problem = !here && problem ? here.error().message
                                                 : "The recording has no value for this expression in this call.";
    }

    void listPasses(const HistoryRequest& request) {
        const auto marks = m_trace.code().marksOf({request.file, request.line});
        for (const auto moment : passesOf(m_trace, marks, m_warp)) {
            const auto& place = m_trace.code().levelsAt(m_trace.stepAt(moment).point).front().place;
            if (!addRow(moment, place, "", valuesOf(request.expression, moment)))
                break;
        }
        // A table with no value in it would not say why.
        const auto hasValue = [](const auto& row) { return std::ranges::any_of(row.lanes, &Value::wasRead); };
        if (m_history.rows.empty() || std::ranges::any_of(m_history.rows, hasValue))
            return;
        const auto& lanes = m_history.rows.front().lanes;
        m_history = {.problem = std::ranges::max(lanes, {}, [](const Value& each) { return each.text.size(); }).text};
    }

    void listInstructions(const HistoryRequest& request) {
        std::vector<std::vector<std::size_t>> onLine;
        for (const auto& steps : m_trace.segments()) {
            auto& own = onLine.emplace_back();
            for (std::size_t item = 0; item < steps.size(); ++item) {
                if (isOnLine(steps[item], request))
                    own.push_back(item);
            }
        }
        RegisterTypes types;
        for (const auto record : m_trace.recordsOf(m_warp)) {
            for (const auto item : onLine[m_trace.records()[record].segment]) {
                const auto moment = momentOf(record, item);
                const auto& step = m_trace.stepAt(moment);
                std::vector<Value> values(lanesPerWarp);
                for (auto lanes = m_trace.lanesAt(moment); lanes != 0; lanes &= lanes - 1)
                    values[firstLaneOf(lanes)] = {ValueState::Read,
                                                  types.textOf(step, m_trace.valueAt(moment, firstLaneOf(lanes)))};
                const auto* verb = step.role == Role::Load    ? "loaded"
                                   : step.role == Role::Store ? "stored"
                                                              : "computed";
                if (!addRow(moment, {"", request.file, request.line}, concat(verb, " by ", step.point.statement().name),
                            std::move(values)))
                    return;
            }
        }
    }

private:
    /// Tells apart the inlined calls of one function too.
    bool isInFramesCall(const CodePoint& point) const {
        const auto& own = m_trace.code().levelsAt(m_trace.stepAt(m_frame.moment).point).at(m_frame.level);
        const auto& other = m_trace.code().levelsAt(point).front();
        return own.scopes.empty() || other.scopes.empty() ? own.place.function == other.place.function
                                                          : own.scopes.front() == other.scopes.front();
    }

    /// Whether the expression's names mean the variables that they do in the frame, and not namesakes.
    bool meansTheSame(const std::string& expression, const Step& step) {
        const auto [known, isNew] = m_meansTheSame.try_emplace(&step);
        if (isNew)
            known->second = std::ranges::all_of(namesIn(expression), [&](const std::string& name) {
                const auto* meant =
                    m_trace.code().variableAt(m_trace.stepAt(m_frame.moment).point, m_frame.level, name);
                return meant == nullptr || meant == m_trace.code().variableAt(step.point, 0, name);
            });
        return known->second;
    }

    const SourcePlace& placeOfWrite(const expr::Checked& checked, Moment moment, const SourcePlace& own) const {
        const auto writer =
            checked.object.address ? lastWriterOf(m_playback, {m_frame.run, moment, 0, moment}, checked) : std::nullopt;
        return writer && writer->thread != m_frame.run->thread()
                   ? m_playback.usersPlaceAt(writer->thread, writer->moment)
                   : own;
    }

    bool isOnLine(const Step& step, const HistoryRequest& request) const {
        // With -G, nvcc negates each comparison before it branches, which tells nothing new.
        const bool isShown =
            step.bits > 0 &&
            (step.role == Role::Load || step.role == Role::Store ||
             (step.role == Role::Result && !isPlainCopy(step) && step.point.statement().name != "not.pred"));
        return isShown && std::ranges::any_of(m_trace.code().levelsAt(step.point), [&](const auto& level) {
                   return level.place.line == request.line && sharedSuffixDepth(level.place.file, request.file) > 0;
               });
    }

    std::vector<Value> valuesOf(const std::string& expression, Moment moment) {
        std::vector<Value> values(lanesPerWarp);
        for (auto lanes = m_trace.recordAt(moment).lanes; lanes != 0; lanes &= lanes - 1) {
            const auto run = m_playback.runOf(m_warp * lanesPerWarp + firstLaneOf(lanes));
            values[firstLaneOf(lanes)] = m_evaluator.evaluate(expression, {run, moment, 0, moment});
        }
        return values;
    }

    /// Returns false when there is no room for more.
    bool addRow(Moment moment, const SourcePlace& place, std::string label, std::vector<Value> values) {
        m_history.isCut = m_history.rows.size() == History::mostRows;
        if (!m_history.isCut)
            m_history.rows.push_back({moment, place.file, place.line, std::move(label), std::move(values)});
        return !m_history.isCut;
    }

    const Playback& m_playback;
    const Trace& m_trace;
    const FramePoint& m_frame;
    unsigned m_warp;
    FrameEvaluator m_evaluator;
    std::unordered_map<const Step*, bool> m_meansTheSame;
    History m_history;
};

} // namespace

History historyOf(const Playback& playback, const FramePoint& frame, const HistoryRequest& request, expr::Radix radix) {
    HistoryWriter writer(playback, frame, radix);
    if (request.line == 0)
        writer.listValues(request.expression);
    else if (request.expression.empty())
        writer.listInstructions(request);
    else
        writer.listPasses(request);
    auto history = writer.take();
    if (history.rows.empty() && history.problem.empty())
        history.problem = concat("This warp logged nothing at line ", request.line, ".");
    return history;
}

const Result<expr::Checked>& FrameEvaluator::check(const std::string& expression, const FramePoint& frame) {
    const std::tuple key(&m_playback.trace().stepAt(frame.moment), frame.level, expression);
    if (const auto known = m_checked.find(key); known != m_checked.end())
        return known->second;
    auto checked = expr::check(expression, *m_playback.scopeOf(frame));
    if (checked && checked->radix == expr::Radix::Default)
        checked->radix = m_radix;
    return m_checked.emplace(key, std::move(checked)).first->second;
}

Value FrameEvaluator::evaluate(const std::string& expression, const FramePoint& frame) {
    const auto& checked = check(expression, frame);
    if (!checked)
        return expr::valueFor(checked.error());
    FrameState state(m_playback, frame);
    expr::Evaluator evaluator(state);
    const auto value = expr::Printer(evaluator, checked->temporaries, checked->radix).print(checked->object, m_detail);
    return value ? *value : expr::valueFor(value.error());
}

} // namespace warpglass::playback
