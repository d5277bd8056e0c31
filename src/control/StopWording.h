#pragma once

#include "model/Finding.h"
#include "model/Halt.h"

/// What the user is told at a stop. Pure functions.
namespace warpglass::control {

/// The remark ends its sentence.
Stop breakpointStop(const Breakpoint& breakpoint, std::string_view remark);
/// For a stop that no breakpoint or step of the user's caused.
Stop unaskedStop(const Halt& halt);

/// Whether a host function is `std::terminate`, or one through which libstdc++ calls the same handler.
bool isTerminating(std::string_view function);
/// For the signal with which that ends the program. The exception is absent if there is none, or it cannot be read.
std::string describeTermination(const std::optional<ThrownException>& thrown, const std::string& signal);

Finding spoiltFramesFinding(const std::string& kernel);

/// Compares the warps of the stepped block from before and after, to see who moved.
StepScope scopeOfStep(const std::vector<Warp>& before, const std::vector<Warp>& after, const WarpSlot& stepped,
                      bool crossedBarrier);

std::string describeStep(const std::optional<GpuThread>& stepped, const Focus& focus, std::optional<StepScope> moved,
                         const std::string& returned);

} // namespace warpglass::control
