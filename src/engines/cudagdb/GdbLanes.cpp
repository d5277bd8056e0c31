#include "engines/cudagdb/GdbLanes.h"

#include "engines/cudagdb/ConsoleSettings.h"
#include "engines/cudagdb/Evaluation.h"
#include "model/Expression.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

void fillWithReason(LaneRow& row, std::size_t count, const std::string& reason) {
    row.values.assign(count, {ValueState::Unreadable, reason});
}

void appendEvaluations(Commands& commands, const std::vector<std::string>& expressions) {
    std::ranges::transform(expressions, std::back_inserter(commands), evaluateCommand);
}

void append(Commands& commands, const Commands& more) {
    commands.insert(commands.end(), more.begin(), more.end());
}

bool isChosen(const std::string& function, const GdbLanes::FrameChoice& choice) {
    return choice.function.empty() || function == choice.function;
}

void takePlace(LaneRow& row, const Frame& innermost) {
    row.file = innermost.file;
    row.line = innermost.line;
}

} // namespace

Result<std::vector<std::string>> GdbLanes::prepare(const std::vector<std::string>& expressions) {
    WG_CHECK(m_guard.raise());
    std::vector<std::string> prepared;
    std::ranges::transform(expressions, std::back_inserter(prepared), expandArrayView);
    Commands commands;
    appendEvaluations(commands, prepared);
    WG_TRY(replies, m_channel.runAll(commands));
    for (std::size_t index = 0; index < prepared.size(); ++index) {
        if (replies[index].results["value"].text.starts_with("@0x"))
            prepared[index] = throughReference(prepared[index]);
    }
    return prepared;
}

Result<std::vector<LaneRow>> GdbLanes::read(const std::vector<Wanted>& wanted,
                                            const std::vector<std::string>& expressions, const FrameChoice& choice) {
    WG_CHECK(m_guard.raise());
    std::vector<LaneRow> rows;
    rows.reserve(wanted.size() * lanesPerWarp);
    std::vector<Visit> visits;
    for (const auto& [warp, lanes] : wanted) {
        for (unsigned lane = 0; lane < lanesPerWarp; ++lane) {
            if (!hasLane(lanes, lane))
                continue;
            rows.push_back({warp.threadOf(lane).thread, warp.index * lanesPerWarp + lane, warp.stateOf(lane)});
            if (rows.back().state == LaneState::Exited)
                fillWithReason(rows.back(), expressions.size(), "The thread has exited.");
            else
                visits.push_back({GdbThreads::switchCommand(warp.slot, lane), &rows.back()});
        }
    }
    m_corrections.clear();
    WG_TRY(elsewhere, readInnermost(visits, expressions, choice));
    if (!elsewhere.empty())
        WG_CHECK(readInCallers(elsewhere, expressions, choice));
    WG_CHECK(readCorrections());
    return rows;
}

Status GdbLanes::takeValues(const Visit& visit, const Reply* reply, const std::vector<std::string>& expressions) {
    WG_TRY(names, m_names.substitutionsAt(visit.frame, expressions));
    auto& values = visit.row->values;
    values.clear();
    for (const auto& expression : expressions) {
        const auto refusal = names.refusalOf(expression);
        if (auto rewritten = names.rewritten(expression); !refusal && rewritten != expression)
            m_corrections.push_back({visit, values.size(), std::move(rewritten)});
        values.push_back(refusal.value_or(withCastHint(expression, valueOf(*reply++))));
    }
    return Done{};
}

Status GdbLanes::readCorrections() {
    if (m_corrections.empty())
        return Done{};
    Commands commands;
    for (const auto& [visit, column, expression] : m_corrections)
        append(commands,
               {visit.switchCommand, GdbThreads::frameCommand(visit.frame.level), evaluateCommand(expression)});
    WG_TRY(replies, m_threads.runAndRestore(std::move(commands)));
    const Reply* reply = replies.data();
    for (const auto& correction : m_corrections) {
        correction.visit.row->values[correction.column] =
            reply[0].succeeded && reply[1].succeeded ? valueOf(reply[2]) : optimizedOut();
        reply += 3;
    }
    return Done{};
}

/// Reads each lane in its innermost frame. Returns the lanes in which the chosen frame has yet to be found.
Result<std::vector<GdbLanes::Visit>> GdbLanes::readInnermost(const std::vector<Visit>& visits,
                                                             const std::vector<std::string>& expressions,
                                                             const FrameChoice& choice) {
    Commands commands;
    for (const auto& visit : visits) {
        commands.push_back(visit.switchCommand);
        appendEvaluations(commands, expressions);
    }
    WG_TRY(replies, m_threads.runAndRestore(std::move(commands)));

    std::vector<Visit> elsewhere;
    const Reply* reply = replies.data();
    for (const auto& visit : visits) {
        const auto frame = decodeFrame(reply->results["frame"]);
        takePlace(*visit.row, frame);
        // After a failed switch, the evaluations that follow answer for the previous lane. A switch to the lane that
        // has the focus already returns no frame.
        if (!reply->succeeded)
            fillWithReason(*visit.row, expressions.size(), reply->message());
        else if (reply->results.has("frame") && !choice.depth && isChosen(frame.function, choice))
            WG_CHECK(takeValues({visit.switchCommand, visit.row, frame}, reply + 1, expressions));
        else
            elsewhere.push_back(visit);
        reply += 1 + expressions.size();
    }
    return elsewhere;
}

Status GdbLanes::readInCallers(const std::vector<Visit>& visits, const std::vector<std::string>& expressions,
                               const FrameChoice& choice) {
    Commands commands;
    for (const auto& visit : visits)
        append(commands, {visit.switchCommand, "-stack-list-frames"});
    WG_TRY(stacks, m_channel.runAll(commands));

    commands.clear();
    std::vector<Visit> callers;
    for (std::size_t index = 0; index < visits.size(); ++index) {
        const auto& frames = stacks[2 * index + 1].results["stack"].items;
        const auto frame = std::ranges::find_if(frames, [&](const mi::Value& each) {
            const auto depth = std::ssize(frames) - each["level"].toInt();
            return isChosen(each["func"].text, choice) && choice.depth.value_or(depth) == depth;
        });
        if (!frames.empty() && stacks[2 * index].succeeded)
            takePlace(*visits[index].row, decodeFrame(frames.front()));
        fillWithReason(*visits[index].row, expressions.size(),
                       concat("The thread is not in ", choice.function, choice.depth ? " at that depth." : "."));
        if (!stacks[2 * index].succeeded || frame == frames.end())
            continue;
        append(commands, {visits[index].switchCommand, GdbThreads::frameCommand((*frame)["level"].toInt())});
        appendEvaluations(commands, expressions);
        callers.emplace_back(visits[index]).frame = decodeFrame(*frame);
    }
    WG_TRY(replies, m_threads.runAndRestore(std::move(commands)));

    const Reply* reply = replies.data();
    for (const auto& caller : callers) {
        if (reply[0].succeeded && reply[1].succeeded)
            WG_CHECK(takeValues(caller, reply + 2, expressions));
        reply += 2 + expressions.size();
    }
    return Done{};
}

Result<std::optional<std::vector<Variable>>> GdbLanes::kernelArguments(WarpSlot slot, unsigned lane) {
    // cuda-gdb's table of kernels has arguments only for grids that have had the focus, and never shows structs.
    WG_CHECK(m_guard.raise());
    const auto toLane = GdbThreads::switchCommand(slot, lane);
    WG_TRY(replies, m_threads.runAndRestore({toLane, "-stack-list-arguments --all-values",
                                             consoleCommand("info line *$pc"), "-stack-list-frames"}));
    // "Line 9 of "a.cu" starts at address 0x7ffddb7cf700 <_Z4fillPi> and ends at 0x7ffddb7cfa10 <_Z4fillPi+784>."
    // A start with no "+offset" means that the lane is still on the kernel's first line.
    const auto& frames = replies[1].results["stack-args"].items;
    const auto lineStart = between(replies[2].console, "starts at address", "and ends").value_or("+");
    if (!replies[0].succeeded || frames.empty() || (frames.size() == 1 && !contains(lineStart, "+")))
        return std::optional<std::vector<Variable>>();
    const auto& stack = replies[3].results["stack"].items;
    const auto kernel = stack.empty() ? Frame() : decodeFrame(stack.back());
    const auto& listed = frames.back()["args"].items;
    std::vector<Variable> arguments;
    LaneRow row;
    m_corrections.clear();
    for (const auto& argument : listed) {
        const auto& name = argument["name"].text;
        WG_TRY(names, m_names.substitutionsAt(kernel, {name}));
        if (!names.relocated.empty())
            m_corrections.push_back({{toLane, &row, kernel}, row.values.size(), names.rewritten(name)});
        row.values.push_back(names.refusalOf(name).value_or(decodeValue(argument["value"].text)));
    }
    WG_CHECK(readCorrections());
    for (std::size_t index = 0; index < listed.size(); ++index)
        arguments.push_back({.name = listed[index]["name"].text, .value = row.values[index]});
    return std::optional(std::move(arguments));
}

Status GdbLanes::setUnabridged(bool whole) {
    WG_CHECK(m_channel.runAll({concat("-gdb-set print elements ", whole ? "unlimited" : usualElements),
                               concat("-gdb-set max-value-size ", whole ? "67108864" : usualValueSize)}));
    return Done{};
}

} // namespace warpglass::cudagdb
