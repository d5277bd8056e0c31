#include "session/Binding.h"

#include "core/SourcePath.h"
#include "core/Text.h"

#include <algorithm>

namespace warpglass::session {

using debugger::CodeLocation;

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

Finding movedFinding(const Breakpoint& breakpoint, const BreakpointStatus& status) {
    return {.code = FindingCode::BreakpointMoved,
            .message = concat("Line ", breakpoint.line, " of ", baseName(breakpoint.file),
                              " has no code of its own, so the breakpoint is on line ", status.line, "."),
            .remedy = "If the line should have code, rebuild with -g -G and without optimisation.",
            .file = breakpoint.file,
            .line = breakpoint.line,
            .boundLine = status.line};
}

Finding neverBoundFinding(const Breakpoint& breakpoint, const Sightings& sightings) {
    const auto subject = concat("The breakpoint at ", describePlace(breakpoint), " never bound: ");
    Finding finding{.code = FindingCode::LineNotReached, .file = breakpoint.file, .line = breakpoint.line};
    if (sightings.deviceCode) {
        finding.code = FindingCode::KernelNeverLaunched;
        finding.message = subject + "CUDA loads a kernel at its first launch, and never loaded this one.";
        finding.remedy = "Check that the host code reaches the launch.";
    } else if (sightings.hostStub) {
        finding.message =
            subject + "it is in device code, and no device code with debug information for it was loaded.";
        finding.remedy = "Check that the program is built with -G, and that the kernel is launched on a working GPU.";
    } else if (breakpoint.kind == BreakpointKind::Function) {
        finding.message = subject + "no kernel or function of that name was loaded.";
        finding.remedy = "Check the name, and that the program is built with -g -G.";
    } else {
        finding.message = subject + (sightings.sourceKnown ? "nothing that was loaded has code for that line."
                                                           : "nothing that was loaded was built from that file.");
        finding.remedy = "Check the file and the line, and that the program is built with -g -G.";
    }
    return finding;
}

std::string recordedName(const std::string& file, const std::vector<std::string>& movedSources) {
    const auto depth = [&](const std::string& source) { return sharedSuffixDepth(file, source); };
    const auto best = std::max_element(movedSources.begin(), movedSources.end(),
                                       [&](const auto& a, const auto& b) { return depth(a) < depth(b); });
    return best != movedSources.end() && depth(*best) > 0 ? *best : file;
}

} // namespace warpglass::session
