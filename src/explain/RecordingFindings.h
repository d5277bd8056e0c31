#pragma once

#include "model/Finding.h"

/// What a run that records has to tell. A finding with a `RecordRequest` offers to run the program again for it.
namespace warpglass::explain {

constexpr std::string_view swapRefusal = "The driver did not load its rebuilt module.";

Offer offerToRecord(const RecordRequest& request);
/// For a run that was to record a bad operation.
Finding notRepeatedFinding();

/// `why` is the library's own sentence.
Finding cuptiFailedFinding(const std::string& why);
Finding neverEnteredFinding();
Finding noDeviceCodeFinding(const Breakpoint& breakpoint);
/// For a breakpoint on a line of a CUDA source at which its module has no code.
Finding hostLineFinding(const Breakpoint& breakpoint);

Finding notRecordedFinding(std::string message);
Finding notInDeviceCodeFinding(const Breakpoint& breakpoint);
/// `isReached` is absent if the recorded module has no code for the breakpoint.
Finding missInRecordingFinding(const Breakpoint& breakpoint, std::optional<bool> isReached);

/// In a second run, the hit was expected in the block that it recorded.
Finding hitElsewhereFinding(const RecordRequest& request, bool isSecondRun);
Finding otherBlockFinding(const RecordRequest& request);
/// The request of these two is absent if the run has not shown which block to record.
Finding faultElsewhereFinding(const std::string& error, const BlockIdx& recorded,
                              const std::optional<RecordRequest>& suspect);
Finding pausedElsewhereFinding(const BlockIdx& recorded, const std::optional<RecordRequest>& running);
Finding longLaunchFinding();

/// `request` is absent for a file, whose program cannot be run from here.
Finding truncatedFinding(bool hasGap, bool endsEarly, std::optional<RecordRequest> request);

} // namespace warpglass::explain
