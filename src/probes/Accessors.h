#pragma once

#include "probes/DeviceScope.h"

namespace warpglass::probes {

/// Works out what a function of the module returns, as terms over its arguments and the program's memory.
///
/// It follows the function's PTX with terms in place of values, down both sides of a branch that it cannot decide. So
/// both back ends get the same computation, and nothing runs in the program. It refuses a function that writes to
/// anything but its own stack, or whose loops depend on the program's data.
Result<expr::Object> expandAccessor(const DeviceScope& scope, std::string_view symbol, const expr::TypeRef& result,
                                    const std::vector<expr::Object>& arguments, expr::Temporaries& temporaries);

} // namespace warpglass::probes
