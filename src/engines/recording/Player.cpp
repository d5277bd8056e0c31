#include "engines/recording/Player.h"

#include "base/SourcePath.h"
#include "playback/History.h"
#include "playback/Provenance.h"
#include "playback/Stepping.h"
#include "record/RecordingFile.h"

#include <algorithm>

namespace warpglass::recording {

using playback::visitOrderOf;

Player::Player(engine::Listener& listener, std::unique_ptr<playback::Trace> opened, WatchedRanges& watched)
    : m_listener(listener), m_playback(std::move(opened)),
      m_inspector(m_reader, listener, m_focus, m_survey,
                  {[this](KernelId) { return Result(trace().recording().launch.launchedFrom); },
                   [this](std::uint64_t address) {
                       return Result(std::ranges::any_of(m_visits.all(), [&](const Visit& each) {
                           return m_reader.threads().addressAt(each.hit->moment) == address;
                       }));
                   },
                   m_noArguments}),
      m_visits(m_playback, listener, watched) {}

void Player::setBreakpoints(const std::vector<Breakpoint>& breakpoints) {
    m_visits.setBreakpoints(breakpoints, m_playhead.frames().empty() ? nullptr : &m_playhead.frame());
}

std::optional<record::RecordedStop> Player::firstHit() const {
    return m_visits.all().empty() ? std::nullopt : std::optional(m_visits.stopFor(m_visits.all().front()));
}

Status Player::open(const record::RecordedStop& stop) {
    for (const auto& finding : stop.findings)
        m_listener.found(finding);
    return stopAt(stop);
}

Status Player::stopAt(const record::RecordedStop& stop) {
    if (m_playback.runOf(stop.thread)->from(stop.moment) != stop.moment)
        return badInput("The recording is damaged: the thread that stopped was not running at the recorded stop.");
    m_playhead.moveTo(stop.moment, stop.thread);
    m_reader.threads().follow();
    m_survey.forget();
    const auto& frames = m_playhead.frames();
    const auto own = std::ranges::find_if(
        frames, [this](const auto& each) { return playback::isUsersPlace(m_playback.placeOf(each)); });
    if (own != frames.end() && stop.reason != StopReason::Breakpoint)
        WG_CHECK(m_reader.threads().selectFrame(static_cast<int>(own - frames.begin())));
    m_inspector.noteStop(stop.reason);
    m_visits.noteStop(m_playhead.frame());
    WG_TRY(focused, m_focus.current());
    const auto visit =
        std::ranges::find(m_visits.all(), stop.moment, [](const Visit& each) { return each.hit->moment; });
    const bool isHit = (stop.reason == StopReason::Breakpoint || stop.change) && visit != m_visits.all().end();
    m_listener.stopped({.reason = stop.reason,
                        .description = stop.description,
                        .breakpoint = isHit ? std::optional(visit->bound->breakpoint.id) : std::nullopt,
                        .moved = stop.reason == StopReason::Step ? std::optional(StepScope::Block) : std::nullopt,
                        .focus = std::move(focused),
                        .change = stop.change,
                        .fault = stop.fault});
    return Done{};
}

Status Player::stopAfterMove(Moment moment, unsigned thread, std::string_view verb) {
    const auto& record = trace().recordAt(moment);
    if (thread / lanesPerWarp != record.warp || !hasLane(record.lanes, thread % lanesPerWarp))
        thread = record.warp * lanesPerWarp + firstLaneOf(record.lanes);
    return stopAt({StopReason::Step,
                   concat(verb, " ", describe(m_playback.usersPlaceAt(thread, moment)), ", in the recording."), moment,
                   thread});
}

Result<bool> Player::goToNextHit(Direction direction) {
    const auto now = visitOrderOf(trace(), m_playhead.anchor());
    const bool isForward = direction == Direction::Next;
    const auto next = isForward ? std::ranges::upper_bound(m_visits.all(), now, {}, &Visit::order)
                                : std::ranges::lower_bound(m_visits.all(), now, {}, &Visit::order);
    if (next == (isForward ? m_visits.all().end() : m_visits.all().begin()))
        return false;
    WG_CHECK(stopAt(m_visits.stopFor(isForward ? *next : next[-1])));
    return true;
}

Status Player::continueBack() {
    WG_TRY(isHit, goToNextHit(Direction::Previous));
    return isHit ? Done{} : goToStep(0);
}

Status Player::continueToEnd() {
    const auto& saved = trace().recording().stop;
    if ((saved.fault || m_visits.all().empty()) && saved.reason != StopReason::Step &&
        visitOrderOf(trace(), m_playhead.anchor()) < visitOrderOf(trace(), saved.moment))
        return stopAt(saved);
    const auto& steps = stepsOfWarp();
    if (steps.empty() || steps.back() <= here())
        return Error{ErrorKind::EndOfRecording,
                     "This is the end of the recording. To go back, step back or move the slider."};
    return stopAfterMove(steps.back(), m_playhead.thread(), "Ran to the warp's last step, at");
}

Status Player::step(StepKind kind, Direction direction) {
    if (isByInstruction(kind))
        return badInput("A recording has no machine code, so it steps by lines.");
    const bool isForward = direction == Direction::Next;
    const auto end = stepFrom(m_playback, m_playhead.thread(), here(), kind, direction);
    if (!end)
        return Error{ErrorKind::EndOfRecording,
                     kind == StepKind::Out ? "The recording has no line of a caller to step out to."
                     : isForward           ? "This is the last line that the recording has of this thread."
                                           : "This is the first line that the recording has of this thread."};
    // A watchpoint, or a breakpoint in a call that is stepped over, stops the step.
    const Visit* met = nullptr;
    for (const auto& visit : m_visits.all()) {
        const auto moment = visit.hit->moment;
        const bool isPassed = isForward ? here() < moment && moment < *end : *end < moment && moment < here();
        if (isPassed && visit.hit->thread / lanesPerWarp == warp() &&
            hasLane(trace().recordAt(moment).lanes, m_playhead.thread() % lanesPerWarp) &&
            (met == nullptr || !isForward))
            met = &visit;
    }
    if (met != nullptr)
        return stopAt(m_visits.stopFor(*met));
    // A stop at a fault or an origin's step lies inside its line, so the first step back does not leave that line.
    const auto thread = m_playhead.thread();
    const bool staysOnLine = trace().stepAt(here()).role != playback::Role::Line &&
                             m_playback.usersPlaceAt(thread, here()).line == m_playback.usersPlaceAt(thread, *end).line;
    return stopAfterMove(*end, thread,
                         isForward     ? "Stepped to"
                         : staysOnLine ? "Stepped back to the start of"
                                       : "Stepped back to");
}

Status Player::runTo(const std::string& file, int line, Direction direction) {
    const auto passes = passesOf(trace(), trace().code().marksOf({file, line}), warp());
    const bool isForward = direction == Direction::Next;
    std::optional<Moment> nearest;
    std::optional<Moment> nearestOwn;
    for (const auto pass : passes) {
        if (isForward ? pass <= here() : pass >= here())
            continue;
        nearest = isForward && nearest ? nearest : pass;
        if (hasLane(trace().recordAt(pass).lanes, m_playhead.thread() % lanesPerWarp))
            nearestOwn = isForward && nearestOwn ? nearestOwn : pass;
    }
    if (!nearest)
        return badInput(concat("The recording has no ", isForward ? "later" : "earlier", " pass of ", baseName(file),
                               ":", line, " in this warp."));
    return stopAfterMove(nearestOwn.value_or(*nearest), m_playhead.thread(), isForward ? "Ran to" : "Ran back to");
}

Status Player::goTo(Moment moment, const std::optional<ThreadIdx>& thread) {
    const auto& size = trace().recording().launch.blockDim;
    if (!trace().isMoment(moment) || (thread && !isInside(*thread, size)))
        return badInput("That is not a moment of this recording.");
    return stopAfterMove(moment, thread ? static_cast<unsigned>(flatten(*thread, size)) : m_playhead.thread(),
                         "Went to");
}

const std::vector<Moment>& Player::stepsOfWarp() {
    if (!m_steps.contains(warp()))
        m_steps[warp()] = playback::stepsOf(trace(), warp());
    return m_steps[warp()];
}

Status Player::goToStep(std::uint64_t step) {
    const auto& steps = stepsOfWarp();
    return step < steps.size()
               ? stopAfterMove(steps[step], m_playhead.thread(), "Went to")
               : badInput(concat("This warp has ", counted(steps.size(), "step"), " in the recording."));
}

WarpProgress Player::progress() {
    // A slider has no room for more marks than this, so of those that would coincide only the first is listed.
    constexpr std::uint64_t mostMarks = 2000;
    const auto& steps = stepsOfWarp();
    const auto stepAt = [&](Moment moment) {
        return static_cast<std::uint64_t>(
            std::max<std::ptrdiff_t>(std::ranges::upper_bound(steps, moment) - steps.begin() - 1, 0));
    };
    const auto mark = [&](std::vector<std::uint64_t>& marks, Moment moment) {
        if (const auto step = stepAt(moment); marks.empty() || step > marks.back() + steps.size() / mostMarks)
            marks.push_back(step);
    };
    WarpProgress result{stepAt(here()), steps.size()};
    for (const auto record : trace().recordsOf(warp())) {
        const auto& items = trace().segments()[trace().records()[record].segment];
        if (items.back().role == playback::Role::Barrier)
            mark(result.barriers, playback::momentOf(record, items.size() - 1));
    }
    for (const auto& visit : m_visits.all()) {
        if (visit.hit->thread / lanesPerWarp == warp())
            mark(result.breakpoints, visit.hit->moment);
    }
    return result;
}

Result<Snapshot> Player::snapshot(const SnapshotRequest& request) {
    WG_TRY(snapshot, m_inspector.snapshot(request));
    if (request.history)
        snapshot.history = historyOf(m_playback, m_playhead.frame(), *request.history,
                                     request.hexadecimal ? expr::Radix::Hex : expr::Radix::Default);
    if (request.origin)
        snapshot.origin = originOf(m_playback, m_playhead.frame(), *request.origin);
    if (request.originOfInput)
        snapshot.origin = originOf(m_playback, *request.originOfInput);
    if (request.progress)
        snapshot.progress = progress();
    if (request.lineCounts)
        snapshot.lineCounts = m_lineCounts ? *m_lineCounts : m_lineCounts.emplace(countLines(trace()));
    return std::move(snapshot);
}

Status Player::saveRecording(const std::string& path) {
    m_listener.report({"Saving the recording"});
    return record::saveRecording(trace().recording(), path);
}

} // namespace warpglass::recording
