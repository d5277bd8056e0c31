#include "engines/cudagdb/GdbLanes.h"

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

Result<bool> GdbLanes::isTakenInSelected(const std::string& expression) {
    const auto& selection = m_threads.selection();
    WG_TRY(understood, m_router.understand(expression, selection.frame, selection.gpu.has_value()));
    return m_router.takes(understood);
}

Result<std::vector<std::string>> GdbLanes::prepare(const std::vector<std::string>& expressions) {
    WG_CHECK(m_guard.raise());
    auto prepared = expressions;
    std::vector<std::string*> forCudaGdb;
    Commands commands;
    for (auto& expression : prepared) {
        WG_TRY(isTaken, isTakenInSelected(expression));
        if (isTaken)
            continue;
        expression = expandArrayView(expression);
        forCudaGdb.push_back(&expression);
        commands.push_back(evaluateCommand(expression));
    }
    WG_TRY(replies, m_channel.runAll(commands));
    for (std::size_t index = 0; index < forCudaGdb.size(); ++index) {
        if (replies[index].results["value"].text.starts_with("@0x"))
            *forCudaGdb[index] = throughReference(*forCudaGdb[index]);
    }
    return prepared;
}

Result<std::vector<LaneRow>> GdbLanes::read(const std::vector<Wanted>& wanted,
                                            const std::vector<std::string>& expressions, const FrameChoice& choice) {
    WG_CHECK(m_guard.raise());
    m_reading = {};
    const auto selection = m_threads.selection();
    for (const auto& expression : expressions) {
        WG_TRY(isTaken, selection.gpu ? isTakenInSelected(expression) : false);
        if (!isTaken)
            m_reading.forCudaGdb.push_back(expression);
    }
    // An active lane at the selected instruction has the selected frame, so it takes no switch to find that.
    const bool knowsFrame = selection.gpu && m_reading.forCudaGdb.empty() && selection.frame.level == 0 &&
                            !choice.depth && isChosen(selection.frame.function, choice);
    std::vector<LaneRow> rows;
    rows.reserve(wanted.size() * lanesPerWarp);
    std::vector<Visit> visits;
    for (const auto& [warp, lanes] : wanted) {
        for (unsigned lane = 0; lane < lanesPerWarp; ++lane) {
            if (!hasLane(lanes, lane))
                continue;
            auto& row = rows.emplace_back(
                LaneRow{warp.threadOf(lane).thread, warp.index * lanesPerWarp + lane, warp.stateOf(lane)});
            const Visit visit{warp.slot, lane, warp.threadOf(lane), &row, selection.frame};
            if (row.state == LaneState::Exited) {
                fillWithReason(row, expressions.size(), "The thread has exited.");
            } else if (knowsFrame && row.state == LaneState::Active && warp.pc == selection.frame.address) {
                takePlace(row, visit.frame);
                WG_CHECK(takeValues(visit, nullptr, expressions));
            } else {
                visits.push_back(visit);
            }
        }
    }
    WG_TRY(elsewhere, visits.empty() ? visits : readInnermost(visits, expressions, choice));
    if (!elsewhere.empty())
        WG_CHECK(readInCallers(elsewhere, expressions, choice));
    WG_CHECK(finishReading());
    return rows;
}

Result<std::shared_ptr<const inspect::Understood>> GdbLanes::understand(const std::string& expression,
                                                                        const Frame& frame) {
    auto& known = m_reading.understood[{frame.address, frame.level, expression}];
    if (!known) {
        WG_TRY(understood, m_router.understand(expression, frame, true));
        known = std::make_shared<const inspect::Understood>(std::move(understood));
    }
    return known;
}

/// Fills in one value, or notes how it is still to be read. The row must already have room for all its values.
Status GdbLanes::takeValue(const Visit& visit, std::size_t column, const std::string& expression,
                           const std::optional<Value>& fromCudaGdb) {
    auto& value = visit.row->values[column];
    WG_TRY(understood, understand(expression, visit.frame));
    if (!fromCudaGdb || m_router.takes(*understood)) {
        m_reading.forEngine.push_back({{visit.slot, visit.lane, visit.frame.level}, visit.thread, understood, &value});
        return Done{};
    }
    WG_TRY(names, m_names.substitutionsAt(visit.frame, {expression}));
    const auto refusal = names.refusalOf(expression);
    if (auto rewritten = names.rewritten(expression); !refusal && rewritten != expression)
        m_reading.corrections.push_back({visit, column, std::move(rewritten)});
    const bool hasOwnError = !fromCudaGdb->wasRead() && ExpressionRouter::explainsBetter(*understood);
    value = refusal.value_or(hasOwnError ? expr::valueFor(understood->checked.error()) : *fromCudaGdb);
    return Done{};
}

Status GdbLanes::takeValues(const Visit& visit, const Reply* reply, const std::vector<std::string>& expressions) {
    visit.row->values.assign(expressions.size(), {});
    for (std::size_t column = 0; column < expressions.size(); ++column) {
        const auto& expression = expressions[column];
        const bool wasSent = std::ranges::count(m_reading.forCudaGdb, expression) > 0;
        WG_CHECK(takeValue(visit, column, expression, wasSent ? std::optional(valueOf(*reply++)) : std::nullopt));
    }
    return Done{};
}

Status GdbLanes::finishReading() {
    const auto reading = std::exchange(m_reading, {});
    WG_CHECK(inspect::evaluateInLanes(m_reader, reading.forEngine, m_router.detail()));
    if (reading.corrections.empty())
        return Done{};
    Commands commands;
    for (const auto& [visit, column, expression] : reading.corrections)
        append(commands,
               {visit.switchCommand(), GdbThreads::frameCommand(visit.frame.level), evaluateCommand(expression)});
    WG_TRY(replies, m_threads.runAndRestore(std::move(commands)));
    const Reply* reply = replies.data();
    for (const auto& correction : reading.corrections) {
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
        commands.push_back(visit.switchCommand());
        appendEvaluations(commands, m_reading.forCudaGdb);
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
            WG_CHECK(takeValues({visit.slot, visit.lane, visit.thread, visit.row, frame}, reply + 1, expressions));
        else
            elsewhere.push_back(visit);
        reply += 1 + m_reading.forCudaGdb.size();
    }
    return elsewhere;
}

Status GdbLanes::readInCallers(const std::vector<Visit>& visits, const std::vector<std::string>& expressions,
                               const FrameChoice& choice) {
    Commands commands;
    for (const auto& visit : visits)
        append(commands, {visit.switchCommand(), "-stack-list-frames"});
    WG_TRY(stacks, m_channel.runAll(commands));

    commands.clear();
    std::vector<Visit> callers;
    for (std::size_t index = 0; index < visits.size(); ++index) {
        const auto& frames = stacks[2 * index + 1].results["stack"].items;
        const auto frame = std::ranges::find_if(frames, [&](const mi::Value& each) {
            const auto depth = std::ssize(frames) - each["level"].toInt();
            return isChosen(decodeFrame(each).function, choice) && choice.depth.value_or(depth) == depth;
        });
        if (!frames.empty() && stacks[2 * index].succeeded)
            takePlace(*visits[index].row, decodeFrame(frames.front()));
        fillWithReason(*visits[index].row, expressions.size(),
                       concat("The thread is not in ", choice.function, choice.depth ? " at that depth." : "."));
        if (!stacks[2 * index].succeeded || frame == frames.end())
            continue;
        append(commands, {visits[index].switchCommand(), GdbThreads::frameCommand((*frame)["level"].toInt())});
        appendEvaluations(commands, m_reading.forCudaGdb);
        callers.emplace_back(visits[index]).frame = decodeFrame(*frame);
    }
    WG_TRY(replies, m_threads.runAndRestore(std::move(commands)));

    const Reply* reply = replies.data();
    for (const auto& caller : callers) {
        if (reply[0].succeeded && reply[1].succeeded)
            WG_CHECK(takeValues(caller, reply + 2, expressions));
        reply += 2 + m_reading.forCudaGdb.size();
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
    LaneRow row{.values = std::vector<Value>(listed.size())};
    m_reading = {};
    for (std::size_t index = 0; index < listed.size(); ++index)
        WG_CHECK(takeValue({slot, lane, {}, &row, kernel}, index, listed[index]["name"].text,
                           decodeValue(listed[index]["value"].text)));
    WG_CHECK(finishReading());
    for (std::size_t index = 0; index < listed.size(); ++index)
        arguments.push_back({.name = listed[index]["name"].text, .value = row.values[index]});
    return std::optional(std::move(arguments));
}

} // namespace warpglass::cudagdb
