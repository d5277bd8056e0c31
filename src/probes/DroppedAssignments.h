#pragma once

#include "probes/Sites.h"

/// Even with -G, nvcc drops an assignment whose value is never read, and the debug information goes on naming the place
/// of the earlier value. Only the source shows that the assignment was there.
namespace warpglass::probes {

/// The line of an assignment to the variable that the source has and the code lacks, and that may have run before the
/// site. Gives nothing when the source file cannot be read.
std::optional<int> droppedAssignmentBefore(const Ptx& ptx, const Dwarf& dwarf, const Site& site, const Entry& variable);

std::string describeDroppedAssignment(std::string_view name, int line);

} // namespace warpglass::probes
