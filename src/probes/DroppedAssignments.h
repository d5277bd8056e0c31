#pragma once

#include "probes/Sites.h"

/// Even with -G, nvcc drops an assignment whose value is never read, and the debug information goes on naming the place
/// of the earlier value. Only the source shows that the assignment was there.
namespace warpglass::probes {

struct DroppedAssignment {
    std::string reason;
    bool isOnlyPossible = false; ///< The source file would tell, and it cannot be read.
};

/// For a variable past its last use: an assignment that may have run before the site, and that the code does not hold.
std::optional<DroppedAssignment> droppedAssignmentBefore(const Ptx& ptx, const Dwarf& dwarf, const Site& site,
                                                         const Entry& variable);

} // namespace warpglass::probes
