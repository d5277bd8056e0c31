#pragma once

#include "probes/Sites.h"

/// Even with -G, nvcc drops an assignment whose value is never read, and the debug information goes on naming the place
/// of the earlier value. Only the source shows that the assignment was there.
namespace warpglass::probes {

/// Why a variable past its last use may have been given a value before the site that the code does not hold. It is
/// empty when that cannot have happened.
std::string droppedAssignmentBefore(const Ptx& ptx, const Dwarf& dwarf, const Site& site, const Entry& variable);

} // namespace warpglass::probes
