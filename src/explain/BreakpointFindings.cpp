#include "explain/BreakpointFindings.h"

#include "core/SourcePath.h"
#include "core/Text.h"

namespace warpglass::explain {

Finding movedFinding(const Breakpoint& breakpoint, int boundLine) {
    return {.code = FindingCode::BreakpointMoved,
            .message = concat("Line ", breakpoint.line, " of ", baseName(breakpoint.file),
                              " has no code of its own, so the breakpoint is on line ", boundLine, "."),
            .remedy = "If the line should have code, rebuild with -g -G and without optimisation.",
            .file = breakpoint.file,
            .line = breakpoint.line,
            .boundLine = boundLine};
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

} // namespace warpglass::explain
