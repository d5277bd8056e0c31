#include "breakpoints/Binding.h"

#include "base/Text.h"

namespace warpglass::breakpoints {

BreakpointStatus bindingOf(const Breakpoint& breakpoint, const std::vector<CodeLocation>& locations) {
    const CodeLocation* best = nullptr;
    bool conditionInvalid = false;
    for (const auto& location : locations) {
        if (location.address == 0)
            continue;
        conditionInvalid = conditionInvalid || location.state == CodeLocation::State::ConditionInvalid;
        if (location.state == CodeLocation::State::Enabled && (best == nullptr || location.line == breakpoint.line))
            best = &location;
    }

    BreakpointStatus status{.id = breakpoint.id};
    if (best != nullptr) {
        const bool moved = breakpoint.kind == BreakpointKind::Line && best->line != breakpoint.line;
        status.state = moved ? BindState::Moved : BindState::Bound;
        status.file = best->file;
        status.line = best->line;
        if (moved)
            status.reason = concat("Line ", breakpoint.line, " has no code, so it stops on line ", best->line, ".");
    } else if (conditionInvalid) {
        status.state = BindState::Failed;
        status.reason = "cuda-gdb cannot use the condition there.";
    } else {
        status.reason = "Its code is not loaded yet. CUDA loads a kernel when it is first launched.";
    }
    return status;
}

} // namespace warpglass::breakpoints
