#include "control/Step.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "control/StopWording.h"

#include <algorithm>

namespace warpglass::control {
namespace {

/// Whether the selected frame is a caller whose inlined call has not begun.
Result<bool> isAboveCallNotBegun(engine::StopReader& reader) {
    const auto selection = reader.threads().selection();
    if (!selection.gpu || selection.frame.level == 0)
        return false;
    WG_TRY(frames, reader.threads().stack());
    const auto callee = std::ranges::find(frames, selection.frame.level - 1, &Frame::level);
    return callee != frames.end() ? reader.isBeforeInlinedBody(*callee) : false;
}

} // namespace

Result<Step> Step::plan(engine::StopReader& reader, StepKind kind, bool justMyCode) {
    auto& threads = reader.threads();
    WG_TRY(entersCall, kind == StepKind::Into ? isAboveCallNotBegun(reader) : false);
    if (entersCall || (isByInstruction(kind) && threads.selection().frame.level > 0))
        WG_CHECK(threads.selectFrame(0));
    Step step;
    step.m_kind = kind;
    step.m_from = threads.selection();
    // A user who is already in a library's code, as at a breakpoint there, wants to step through it.
    step.m_avoidsLibraries = justMyCode && !isByInstruction(kind) && !isSystemSource(step.m_from.frame.file);
    WG_TRY(depth, threads.depth());
    if (kind == StepKind::Out && depth <= 1)
        return badInput(concat(step.m_from.frame.function, " has no caller to step out to."));
    step.m_depth = kind == StepKind::Out ? depth - 1 : depth;
    WG_TRY(block, step.m_from.gpu ? reader.gpu().warpsOfBlock(*step.m_from.gpu) : std::vector<Warp>());
    step.m_block = std::move(block);
    return step;
}

Result<Step::Progress> Step::start(engine::Debuggee& debuggee) {
    if (!isOnGpu() && m_kind != StepKind::IntoInstruction)
        WG_CHECK(debuggee.exceptions().watchCatches(m_from.hostThread));
    if (m_from.frame.level > 0)
        return resume(debuggee);
    WG_CHECK(debuggee.step(m_kind));
    return Progress::Moving;
}

Result<Step::Progress> Step::resume(engine::Debuggee& debuggee) {
    auto& threads = debuggee.reader().threads();
    if (isReturning())
        m_phase = Phase::Stepping;
    if (!(m_from.gpu ? threads.selectLane(m_from.gpu->slot, m_from.gpu->lane) : threads.selectHost(m_from.hostThread)))
        return Progress::Arrived;
    WG_CHECK(threads.selectFrame(0));
    WG_TRY(depth, threads.depth());
    if (depth > m_depth && m_kind != StepKind::IntoInstruction) {
        WG_CHECK(threads.selectFrame(depth - m_depth - 1));
        if (m_kind != StepKind::Out)
            m_phase = Phase::Returning;
        WG_CHECK(debuggee.step(StepKind::Out));
        return Progress::Moving;
    }
    const auto& frame = threads.selection().frame;
    const bool hasMoved =
        isByInstruction(m_kind) ? frame.address != m_from.frame.address : frame.line != m_from.frame.line;
    // In optimised code, a library's inlined lines have no frame to step out of.
    const bool isInLibrary = m_avoidsLibraries && isSystemSource(frame.file);
    if (m_kind == StepKind::Out || depth != m_depth || (hasMoved && !isInLibrary))
        return Progress::Arrived;
    WG_CHECK(debuggee.step(m_kind));
    return Progress::Moving;
}

Result<Step::Catch> Step::followCatch(engine::Threads& threads) {
    WG_TRY(depth, threads.depth());
    if (depth - 1 > m_depth)
        return Catch::PassOver;
    // A library may catch the exception and return. The step then ends in the user's code that called the library.
    WG_TRY(frames, threads.stack());
    const auto own =
        std::ranges::find_if(frames, [](const Frame& each) { return each.level > 0 && isUsersSource(each.file); });
    if (own == frames.end())
        return Catch::AbandonStep;
    // A step that begins on the line of the `catch` has not left its line yet.
    if (own->level == 1 && own->line == m_from.frame.line && own->function == m_from.frame.function &&
        m_kind != StepKind::Out)
        return Catch::PassOver;
    m_kind = StepKind::Out;
    m_depth = depth - own->level;
    m_phase = Phase::FollowingException;
    return Catch::PassOver;
}

Result<bool> Step::leaveLibraryCode(engine::Threads& threads) {
    const auto now = threads.selection();
    const bool isSameThread =
        m_from.gpu ? now.gpu && now.gpu->thread == m_from.gpu->thread : !now.gpu && now.hostThread == m_from.hostThread;
    if (!m_avoidsLibraries || !isSameThread || !isSystemSource(now.frame.file))
        return false;
    WG_TRY(depth, threads.depth());
    if (depth >= m_depth && m_kind != StepKind::Out)
        return true;
    // The user's function has returned into a library that had called it.
    WG_TRY(frames, threads.stack());
    const auto own = std::ranges::find_if(frames, [](const Frame& each) { return isUsersSource(each.file); });
    if (own == frames.end() || own->level == 0)
        return false;
    m_kind = StepKind::Out;
    m_depth = depth - own->level;
    return true;
}

Result<Stop> Step::arrival(engine::StopReader& reader, const Focus& focus, const Halt& halt) const {
    Stop stop{.reason = StopReason::Step};
    const auto stepped = m_from.gpu ? std::optional(m_from.gpu->thread) : std::nullopt;
    if (const auto now = reader.threads().selection().gpu;
        now && stepped && now->slot == m_from.gpu->slot && now->thread.block == stepped->block) {
        WG_TRY(block, reader.gpu().warpsOfBlock(*now));
        stop.moved = scopeOfStep(m_block, block, now->slot, halt.crossedBarrier);
    }
    stop.description = m_phase == Phase::FollowingException
                           ? "Stepped. An exception was thrown, and the program goes on here now that it is caught."
                           : describeStep(stepped, focus, stop.moved, halt.detail);
    if (stepped && (!focus.gpu || focus.gpu->id() != *stepped))
        stop.lostThread = stepped;
    return stop;
}

} // namespace warpglass::control
