#pragma once

#include "probes/Dwarf.h"
#include "probes/Flow.h"

namespace warpglass::probes {

/// Where a variable is just before a statement, whichever path led there. Nothing when that is not sure.
///
/// A location list follows the order of the text, not the paths, so in an `else` it can name a register that only the
/// `if` wrote. After `a > b ? a : b` it even puts both variables in the result's register. So the list is read as
/// assignments, and the set of registers that hold the value is followed along the paths.
std::optional<Location> sureLocation(const Function& function, const Flow& flow, const Entry::Value& recorded,
                                     std::size_t statement);

} // namespace warpglass::probes
