#include "explain/RecordingFindings.h"

#include "base/Text.h"
#include "explain/WindowsAdvice.h"
#include "gpu/Modes.h"

namespace warpglass::explain {
namespace {

/// Windows has no live engine to fall back on.
bool canDebugLive() {
    return gpu::ownPlatform() != Platform::Windows;
}

std::string otherBlockRemedy() {
    return concat(canDebugLive() ? "Debug live" : "Run Compute Sanitizer",
                  " to find the block. Then record it, with a breakpoint that names it.");
}

std::string_view hostCodeAdvice() {
    return canDebugLive() ? "To stop in host code, debug live." : visualStudioHostAdvice;
}

Finding rerunFinding(std::string message, const RecordRequest& request, std::string_view advice = "") {
    return {.code = FindingCode::AnotherRunNeeded,
            .message = std::move(message),
            .remedy = concat("To record it, the program must run again from its start.", advice),
            .offers = {offerToRecord(request)}};
}

} // namespace

Offer offerToRecord(const RecordRequest& request) {
    return {.kind = Offer::Kind::Record,
            .label = concat("Run Again and Record Block (", toString(request.block.value_or(BlockIdx{})), ")"),
            .record = request};
}

Finding notRepeatedFinding() {
    return {FindingCode::NotRecorded,
            "The operation did not come up again in the same thread when the program was run to record it.",
            "The program may differ from run to run. Fix its random seeds, and find the bug again."};
}

Finding cuptiFailedFinding(const std::string& why) {
    return {FindingCode::LibraryNotLoaded, why + ". The program runs on, and none of its kernels is recorded.",
            concat(cuptiRemedy, " Warpglass also cannot record a program that is being profiled.")};
}

Finding neverEnteredFinding() {
    return {FindingCode::LibraryNotLoaded,
            "The driver never loaded Warpglass's library, so nothing was recorded. The program may have ended before "
            "its first CUDA call.",
            "If it did use the GPU, run the doctor's self-test. A program that runs with other rights than Warpglass, "
            "or that clears its environment, does not load the library."};
}

Finding hostLineFinding(const Breakpoint& breakpoint) {
    return {FindingCode::LineNotReached,
            concat("The breakpoint at ", describePlace(breakpoint),
                   " is on a line with no device code, and a recording holds only kernels."),
            std::string(hostCodeAdvice()), breakpoint.file, breakpoint.line};
}

Finding notRecordedFinding(std::string message) {
    return {FindingCode::NotRecorded, std::move(message),
            canDebugLive() ? "Debug live to stop in it." : "Its breakpoints are not hit."};
}

Finding noDeviceCodeFinding(const Breakpoint& breakpoint) {
    return {FindingCode::LineNotReached,
            concat("The breakpoint at ", describePlace(breakpoint), " never bound: the program loaded no device code."),
            concat("Check that the program gets as far as its first kernel launch. ", hostCodeAdvice()),
            breakpoint.file, breakpoint.line};
}

Finding notInDeviceCodeFinding(const Breakpoint& breakpoint) {
    return {FindingCode::LineNotReached,
            concat("The breakpoint at ", describePlace(breakpoint),
                   " never bound: no device code that was loaded has that place."),
            concat("Check that the kernel is built with -G or -lineinfo, and that it is launched. ",
                   canDebugLive() ? "" : concat(visualStudioDebugAdvice, " "), hostCodeAdvice()),
            breakpoint.file, breakpoint.line};
}

Finding missInRecordingFinding(const Breakpoint& breakpoint, std::optional<bool> isReached) {
    return {isReached == true ? FindingCode::ConditionNeverTrue : FindingCode::LineNotReached,
            concat("The breakpoint at ", describePlace(breakpoint), " is never hit in the recording: ",
                   !isReached   ? "its module has no code for that place."
                   : *isReached ? "threads came to it, but its condition held in none."
                                : "no thread of the block came to it."),
            "A recording has one block of one launch. Record the program again to look in the others.", breakpoint.file,
            breakpoint.line};
}

Finding hitElsewhereFinding(const RecordRequest& request, bool isSecondRun) {
    const auto block = toString(request.block.value_or(BlockIdx{}));
    if (isSecondRun)
        return {
            FindingCode::NotRecorded,
            concat("In this run the breakpoint is hit in block (", block, "), and not in the one that was recorded."),
            "The program behaves differently from run to run. Limit the breakpoint to one block."};
    return rerunFinding(concat("The breakpoint is hit in block (", block, "), which this run did not record."), request,
                        " A condition that picks its block by coordinates and arguments alone needs only one run.");
}

Finding otherBlockFinding(const RecordRequest& request) {
    return rerunFinding(
        concat("Block (", toString(request.block.value_or(BlockIdx{})), ") has run, and was not recorded."), request,
        " A breakpoint must allow that block.");
}

Finding faultElsewhereFinding(const std::string& error, const BlockIdx& recorded,
                              const std::optional<RecordRequest>& suspect) {
    if (suspect)
        return rerunFinding(concat("A launch failed: ", error, ". The last bad access came from block (",
                                   toString(suspect->block.value_or(BlockIdx{})), "), which this run did not record."),
                            *suspect);
    return {FindingCode::DeviceFault,
            concat("A launch failed: ", error, ". The recording of block (", toString(recorded),
                   ") shows no thread that caused it."),
            otherBlockRemedy()};
}

Finding pausedElsewhereFinding(const BlockIdx& recorded, const std::optional<RecordRequest>& running) {
    if (running)
        return rerunFinding(concat("The launch is still running in block (",
                                   toString(running->block.value_or(BlockIdx{})), "), which this run did not record."),
                            *running);
    return {FindingCode::NotRecorded,
            concat("A launch is still running, but its recorded block (", toString(recorded), ") is not."),
            otherBlockRemedy()};
}

Finding longLaunchFinding() {
    return {FindingCode::NotRecorded,
            "A recorded launch has run for 20 s with no hit. It goes on unrecorded, in case it waits for the host.",
            "Pause within that time to see where its block is."};
}

Finding truncatedFinding(bool hasGap, bool endsEarly, std::optional<RecordRequest> request) {
    constexpr unsigned growth = 4;
    Finding finding{FindingCode::RecordingTruncated,
                    concat("The log ran out of room. The recording has the start of the block's run",
                           hasGap ? ", and after a gap what leads up to its stop." : ", up to its stop and beyond.",
                           endsEarly ? " It ends before the block did." : ""),
                    "A value that was last written in the missing part is shown as not recorded. To keep more, run "
                    "again with a larger log."};
    if (request && request->megabytes < RecordRequest::mostMegabytes) {
        request->megabytes = std::min(request->megabytes * growth, RecordRequest::mostMegabytes);
        finding.offers = {offerToRecord(*request)};
        finding.offers.front().label = concat("Run Again with ", request->megabytes, " MiB");
    }
    return finding;
}

} // namespace warpglass::explain
