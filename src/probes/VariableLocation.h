#pragma once

#include "probes/DroppedAssignments.h"

/// Decides which locations are certain to hold a variable. Probes apply this to the PTX that they are inserted into.
/// The views and cuda-gdb's conditions apply it to the PTX that a loaded module keeps.
namespace warpglass::probes {

struct SureLocations {
    std::vector<Location> holders;            ///< The locations that are certain to hold the variable's value.
    std::optional<DroppedAssignment> dropped; ///< Set when a dropped assignment is why there are no holders.
};

/// Finds where a variable is just before a site's statement, whichever path led there.
///
/// A location list follows the order of the text, not the paths, so in an `else` it can name a register that only the
/// `if` wrote. After `a > b ? a : b` it even puts both variables in the result's register. So the list is read as
/// assignments, and the set of registers that hold the value is followed along the paths.
SureLocations sureLocations(const Ptx& ptx, const Dwarf& dwarf, const Site& site, const Entry& variable);

/// Whether the program may still read what a register holds at a site.
bool isReadAgain(const Site& site, std::string_view registerName);

} // namespace warpglass::probes
