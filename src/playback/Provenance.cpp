#include "playback/Provenance.h"

#include "expr/Checker.h"
#include "model/Bug.h"
#include "model/ShortNames.h"
#include "playback/AccessNames.h"
#include "playback/DataFlow.h"
#include "playback/OriginChain.h"
#include "playback/RegisterTypes.h"

#include <algorithm>

namespace warpglass::playback {
namespace {

using probes::Statement;
using Touch = RecordedMemory::Touch;

/// Where a value came from, one instruction further back.
struct Hop {
    std::optional<Touch> source; ///< It is absent where the chain ends.
    std::string how;             ///< It is empty for a step that is not worth telling, such as a copy.
    bool isUncertain = false;
    bool isCalculation = false;
    std::vector<OriginInput> inputs;
};

/// Where an expression's value lies, and what it is.
struct Start {
    Hop hop;
    std::optional<NumberType> type; ///< It is absent unless the value is a number.
    std::uint64_t bits = 0;
};

/// Writes a constant such as "0f3F000000" as the number that it is.
std::string constantText(std::string_view operand) {
    const auto bits =
        startsWithAny(operand, {"0f", "0d"}) ? parseNumber<std::uint64_t>(operand.substr(2), 16) : std::nullopt;
    return bits ? watchText(operand[1] == 'f' ? expr::floatNumber : expr::doubleNumber, *bits) : std::string(operand);
}

bool joinsHalves(const Statement& statement) {
    return statement.name == "mov.b64" && statement.operands.size() == 2 && statement.operands[1].starts_with('{');
}

bool splitsIntoHalves(const Statement& statement) {
    return statement.name == "mov.b64" && statement.operands.size() == 2 && statement.operands[0].starts_with('{');
}

class Tracer {
public:
    explicit Tracer(const Playback& playback) : m_playback(playback), m_trace(playback.trace()), m_flow(playback) {}

    Hop fromRegister(const Touch& at, std::string_view name) const { return {m_flow.writerOf(at, name)}; }

    /// `name` is an expression for the memory, if one is known.
    Hop fromMemory(const Touch& at, std::uint64_t address, unsigned size,
                   const std::optional<std::string>& name = {}) const {
        const auto space = m_trace.spaceOf(address);
        const auto writer = m_playback.memory().lastWriter(at, address, size);
        if (!writer && m_trace.recording().gap && recordIndexOf(at.moment) >= m_trace.recording().gap->record)
            return {.how = concat("loaded from ", name.value_or("memory"),
                                  "; the log was full, so the last store to it may be missing")};
        const auto loaded = concat("loaded from ", name ? *name + ", in " : "", nameOf(space), " memory");
        if (!writer)
            return {.how =
                        space == MemorySpace::Shared || space == MemorySpace::Local
                            ? loaded + " that nothing had written"
                            : concat("loaded from ", name.value_or(toHex(address)),
                                     ", an input of this block. To go further back, record the kernel that wrote it")};
        const auto &store = m_trace.recordAt(writer->moment), &load = m_trace.recordAt(at.moment);
        return {writer, space == MemorySpace::Local ? "" : loaded,
                store.warp != load.warp && store.epoch == load.epoch};
    }

    ValueOrigin follow(const Start& start) {
        constexpr std::size_t mostHops = 200'000;
        OriginChain chain(m_playback);
        auto hop = start.hop;
        std::optional<Touch> receiver; // The last copy with a type that has passed on the value which is followed.
        std::optional<Touch> whole;    // The value of 64 bits, while one of its halves is followed.
        for (std::size_t hops = 0; hop.source && hops < mostHops && chain.links().size() < ValueOrigin::mostLinks;
             ++hops) {
            const auto at = *hop.source;
            const bool isUncertain = hop.isUncertain;
            hop = hopFrom(at);
            if (hop.how.empty() && hop.source) {
                if (!receiver && bitsAt(at) && m_types.typeOf(m_trace.stepAt(at.moment)))
                    receiver = at;
                continue;
            }
            // A value of 64 bits is shuffled in halves, but the user's code has only the whole.
            const auto& statement = statementAt(at.moment);
            const auto shown = statement.operation() == "shfl" ? whole.value_or(at) : at;
            if (splitsIntoHalves(statement) && std::exchange(whole, std::nullopt))
                continue;
            const bool isReceived = receiver && bitsAt(*receiver) == bitsAt(at);
            chain.add({.at = at,
                       .value = textAt(shown, start),
                       .valueAsReceived = textAt(isReceived ? *receiver : shown, start),
                       .how = hop.how.empty() ? "set to a value that is not recorded" : hop.how,
                       .isUncertain = isUncertain,
                       .isCalculation = hop.isCalculation,
                       .inputs = hop.inputs});
            receiver.reset();
            if (statement.operation() != "shfl")
                whole = joinsHalves(statement) ? std::optional(at) : std::nullopt;
        }
        return {.links = chain.links(), .isCut = hop.source.has_value()};
    }

private:
    const Statement& statementAt(Moment moment) const { return m_flow.statementAt(moment); }
    std::optional<std::uint64_t> bitsAt(const Touch& at) const { return m_flow.bitsAt(at); }

    std::string textAt(const Touch& at) {
        const auto bits = bitsAt(at);
        return bits ? m_types.textOf(m_trace.stepAt(at.moment), *bits) : "unknown";
    }

    /// The expression knows its type better than the instructions do, which take no notice of signs.
    std::string textAt(const Touch& at, const Start& start) {
        const bool isStartValue =
            start.type && m_trace.stepAt(at.moment).bits == 8 * start.type->size && bitsAt(at) == start.bits;
        return isStartValue ? watchText(*start.type, start.bits) : textAt(at);
    }

    bool isNanAt(const Touch& at) {
        const auto bits = bitsAt(at);
        return bits && m_types.isNan(m_trace.stepAt(at.moment), *bits);
    }

    Hop hopFrom(const Touch& at) {
        const auto& step = m_trace.stepAt(at.moment);
        const auto& statement = step.point.statement();
        if (step.role == Role::Overwrite)
            return {.how = concat(step.addressRow > 0 ? "written" : "perhaps written", " by ", statement.name)};
        if (step.role == Role::Store) {
            auto hop = fromRegister(at, step.name);
            const auto name = nameOfAccess(m_playback, at);
            hop.how = concat("stored", name ? " in " + *name : "",
                             hop.source || step.name.starts_with('%') ? "" : " as a constant");
            return hop;
        }
        if (step.role == Role::Load)
            return fromMemory(at, m_trace.addressAt(at.moment, at.thread % lanesPerWarp), step.size,
                              nameOfAccess(m_playback, at));
        if (statement.name.starts_with("ld.param"))
            return fromParameter(at);
        if (statement.operation() == "shfl" && statement.operands.size() > 3 && step.bits != 1)
            return fromShuffle(at, statement);
        if (contains(statement.text, "["))
            return {.how = concat("loaded by ", statement.name)};
        return fromOperands(at, statement);
    }

    /// A value's way into or out of a function is a link only if the function is the user's.
    Hop fromParameter(const Touch& at) const {
        using enum DataFlow::Passed::Role;
        const auto passed = m_flow.passedTo(at);
        const auto argument = concat("argument ", passed.position + 1, " of ");
        if (passed.role == LaunchArgument)
            return {.how = argument + "the launch"};
        if (passed.role == UnrecordedResult)
            return {.how = "returned by a function that is not recorded"};
        if (!passed.source)
            return {.how = passed.isConstant ? "passed as a constant" : ""};
        const auto& callee = m_trace.code().levelsAt(m_trace.stepAt(passed.inCallee).point).back().place;
        if (!isUsersPlace(callee))
            return {passed.source};
        return {passed.source, concat(passed.role == Argument ? argument : "returned by ", shortened(callee.function))};
    }

    std::optional<std::uint64_t> operandAt(const Touch& at, std::string_view operand) const {
        const auto source = fromRegister(at, operand).source;
        if (source)
            return bitsAt(*source);
        const auto number = operand.starts_with("0x") ? parseHex(operand) : parseNumber<std::uint64_t>(operand);
        return number ? number : std::optional<std::uint64_t>(parseNumber<std::int64_t>(operand));
    }

    /// Works out the source lane as the PTX manual defines it for `shfl.sync`.
    Hop fromShuffle(const Touch& at, const Statement& shuffle) const {
        const auto distance = operandAt(at, shuffle.operands[2]);
        const auto bounds = operandAt(at, shuffle.operands[3]);
        if (!distance || !bounds)
            return {.how = "shuffled from a lane that is not recorded"};
        const auto lane = static_cast<int>(at.thread % lanesPerWarp);
        const auto by = static_cast<int>(*distance % lanesPerWarp);
        const auto group = static_cast<int>((*bounds >> 8U) % lanesPerWarp);
        const auto bound = (lane & group) | (static_cast<int>(*bounds % lanesPerWarp) & ~group);
        const bool isUp = contains(shuffle.name, ".up");
        auto source = isUp                              ? lane - by
                      : contains(shuffle.name, ".down") ? lane + by
                      : contains(shuffle.name, ".bfly") ? lane ^ by
                                                        : (lane & group) | (by & ~group);
        source = (isUp ? source >= bound : source <= bound) ? source : lane;
        const auto thread = at.thread - at.thread % lanesPerWarp + static_cast<unsigned>(source);
        if (thread >= m_trace.threads() || !hasLane(m_trace.recordAt(at.moment).lanes, thread % lanesPerWarp))
            return {.how = concat("shuffled from lane ", source, ", which was not logged along with this one")};
        auto hop = fromRegister({at.moment, thread}, shuffle.operands[1]);
        hop.how = concat("shuffled from lane ", source);
        return hop;
    }

    /// Whether a value is only a copy or a conversion of a constant, or of an argument of the launch.
    bool isGivenAt(Touch at) const {
        while (true) {
            const auto& statement = statementAt(at.moment);
            if (statement.name.starts_with("ld.param"))
                return m_flow.passedTo(at).role == DataFlow::Passed::Role::LaunchArgument;
            const auto source = statement.operation() == "cvt" && statement.operands.size() == 2 ? statement.operands[1]
                                                                                                 : statement.copied();
            const auto earlier = source.empty() ? std::nullopt : fromRegister(at, source).source;
            if (!earlier)
                return !source.empty() && !source.starts_with('%');
            at = *earlier;
        }
    }

    /// With -G, nvcc moves plain bits for an assignment of a whole number or a pointer. Its other copies join paths,
    /// and their lines mean nothing.
    bool isAssignment(const Touch& at) const {
        const auto& point = m_trace.stepAt(at.moment).point;
        const auto& level = m_trace.code().levelsAt(point).front();
        return point.statement().name.starts_with("mov.b") && point.statement().mark.line > 0 &&
               !level.scopes.empty() && isUsersPlace(level.place);
    }

    Hop fromOperands(const Touch& at, const Statement& statement) {
        std::vector<Touch> inputs;
        std::vector<std::string> texts;
        for (const auto operand :
             std::span(statement.operands).subspan(std::min<std::size_t>(1, statement.operands.size()))) {
            for (const auto word : operand.starts_with('-') ? std::vector{operand} : probes::wordsOf(operand)) {
                const auto source = fromRegister(at, word).source;
                texts.push_back(source ? textAt(*source) : constantText(word));
                if (source)
                    inputs.push_back(*source);
            }
        }
        const bool isCopy = !statement.copied().empty();
        if (inputs.empty())
            return {.how = isCopy && statement.copied().starts_with('%') ? concat("read from ", statement.copied())
                                                                         : "a constant, which the compiler loads here"};
        const bool isNan = isNanAt(at);
        const auto rank = [&](const Touch& input) {
            const auto time = static_cast<std::int64_t>(input.moment);
            return isNan && isNanAt(input)
                       ? std::tuple(2, true, -time)
                       : std::tuple(bitsAt(input) && bitsAt(input) == bitsAt(at) ? 1 : 0, !isGivenAt(input), time);
        };
        const auto chosen = isCopy ? inputs.front() : *std::ranges::max_element(inputs, {}, rank);
        if (isNan && statement.operation() != "mov" &&
            std::ranges::all_of(inputs, [&](const Touch& each) { return bitsAt(each) && !isNanAt(each); })) {
            const auto arithmetic =
                texts.size() == 2 ? asArithmetic(statement.operation(), texts[0], texts[1]) : std::nullopt;
            return {.how = arithmetic ? concat(*arithmetic, " made this NaN")
                                      : concat(statement.name, " made this NaN from ", listed(texts))};
        }
        if (isCopy)
            return {chosen, isAssignment(at) ? "copied" : ""};
        return {.source = chosen,
                .how = concat(statement.name, " of ", listed(texts)),
                .isCalculation = true,
                .inputs = choicesAmong(inputs, chosen)};
    }

    std::vector<OriginInput> choicesAmong(const std::vector<Touch>& inputs, const Touch& followed) {
        std::vector<OriginInput> choices;
        for (const auto& input : inputs) {
            if (std::ranges::count(choices, input.moment, &OriginInput::moment) == 0)
                choices.push_back(
                    {input.moment, m_playback.indexOf(input.thread), textAt(input), input.moment == followed.moment});
        }
        return choices.size() > 1 ? choices : std::vector<OriginInput>();
    }

    const Playback& m_playback;
    const Trace& m_trace;
    DataFlow m_flow;
    RegisterTypes m_types;
};

Result<Start> startOf(const Playback& playback, const Tracer& tracer, const FramePoint& frame,
                      const expr::Checked& checked) {
    const auto& type = *checked.object.type;
    if (!type.isScalar())
        return badInput("Name one number, such as a variable, a member or an element.");
    const auto value = checked.temporaries.read(checked.object);
    FrameState state(playback, frame);
    expr::Evaluator evaluator(state);
    WG_TRY(word, evaluator.evaluate(value));
    Start start{.type = type.kind == expr::Type::Kind::Number ? std::optional(type.number) : std::nullopt,
                .bits = type.size < 8 ? word.bits % (std::uint64_t{1} << 8 * type.size) : word.bits};
    const auto* term = value.get();
    while (term->op == expr::Op::Convert || term->op == expr::Op::Bitcast)
        term = term->operands.front().get();
    if (term->op == expr::Op::Value) {
        start.hop = tracer.fromRegister({frame.moment, frame.run->thread()}, term->symbol->locator);
        return start;
    }
    if (term->op != expr::Op::Load)
        return badInput(
            "The expression is computed, so it has no single origin. Name a variable, a member or an element.");
    WG_TRY(address, evaluator.evaluate(term->operands.front()));
    if (address.space == MemorySpace::Parameter)
        return Start{{.how = "an argument of the launch"}};
    WG_TRY(generic, playback.trace().genericAddress(address.space.value_or(MemorySpace::Global), address.bits));
    start.hop = tracer.fromMemory({frame.now, frame.run->thread()}, generic, term->type.size);
    return start;
}

} // namespace

ValueOrigin originOf(const Playback& playback, const FramePoint& frame, const std::string& expression) {
    Tracer tracer(playback);
    const auto scope = playback.scopeOf(frame);
    const auto checked = expr::check(expression, *scope, expr::Use::Scalar);
    const auto start = checked ? startOf(playback, tracer, frame, *checked) : checked.error();
    if (!start)
        return {.problem = start.error().message};
    return start->hop.source ? tracer.follow(*start) : ValueOrigin{.problem = concat("It is ", start->hop.how, ".")};
}

ValueOrigin originOf(const Playback& playback, const OriginInput& input) {
    const auto& size = playback.trace().recording().launch.blockDim;
    const auto thread = static_cast<unsigned>(flatten(input.thread, size));
    if (!isInside(input.thread, size) || !playback.trace().isMoment(input.moment) ||
        playback.runOf(thread)->from(input.moment) != input.moment)
        return {.problem = "That is not a value of this recording."};
    return Tracer(playback).follow({.hop = {.source = Touch{input.moment, thread}}});
}

std::optional<RecordedMemory::Touch> lastWriterOf(const Playback& playback, const FramePoint& frame,
                                                  const expr::Checked& checked) {
    const auto start = startOf(playback, Tracer(playback), frame, checked);
    return start ? start->hop.source : std::nullopt;
}

} // namespace warpglass::playback
