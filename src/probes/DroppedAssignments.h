#pragma once

#include "probes/Sites.h"

/// Even with -G, nvcc drops an assignment whose value is never read, and the debug information goes on naming the place
/// of the earlier value. Only the source shows that the assignment was there.
namespace warpglass::probes {

struct DroppedAssignment {
    std::string reason;
    bool needsSource = false; ///< The assignment is only suspected, as the source cannot be read.
};

/// Finds an assignment that may have run before the site but has no code. The variable is past its last use.
std::optional<DroppedAssignment> droppedAssignmentBefore(const Ptx& ptx, const Dwarf& dwarf, const Site& site,
                                                         const Entry& variable);

} // namespace warpglass::probes
