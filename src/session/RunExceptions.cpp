// The part of `RunControl` for the C++ exceptions of host code.
#include "session/RunControl.h"

#include "core/SourcePath.h"
#include "session/StopWording.h"

#include <algorithm>

namespace warpglass::session {

/// The stepped thread is entering a `catch`. The step ends there, unless that is inside the call that it steps over.
RunControl::Outcome RunControl::onCatch(Stepping& stepping) {
    WG_TRY(depth, m_debugger.threads().depth());
    if (depth - 1 > stepping.depth)
        return carryOn();
    // A library may catch the exception and return. The step then ends in the user's code that called the library.
    WG_TRY(frames, m_debugger.threads().stack());
    const auto own = std::ranges::find_if(
        frames, [](const Frame& each) { return each.level > 0 && !each.file.empty() && !isSystemSource(each.file); });
    if (own == frames.end()) {
        WG_CHECK(m_debugger.exceptions().stopWatchingCatches());
        m_motion = Continuing{};
        return carryOn();
    }
    // A step that begins on the line of the `catch` has not left its line yet.
    const auto& from = stepping.from.frame;
    if (own->level == 1 && own->line == from.line && own->function == from.function && stepping.kind != StepKind::Out)
        return carryOn();
    stepping.kind = StepKind::Out;
    stepping.depth = depth - own->level;
    stepping.followsException = true;
    return carryOn();
}

/// An abort inside `std::terminate` is described by the exception that has led to it.
RunControl::Outcome RunControl::onAbort(const debugger::Halt& halt) {
    auto stop = unaskedStop(halt);
    WG_TRY(frames, m_debugger.threads().stack());
    if (std::ranges::any_of(frames, [](const Frame& each) { return isTerminating(each.function); })) {
        WG_TRY(kernels, m_debugger.gpu().kernels());
        WG_TRY(thrown,
               anyResident(kernels) ? std::optional<debugger::ThrownException>() : m_debugger.exceptions().current());
        stop.description = describeTermination(thrown, halt.detail);
    }
    WG_CHECK(m_focus.settleOnUserCode());
    return stopWith(stop);
}

} // namespace warpglass::session
