#pragma once

#include "symbols/DebugInfo.h"

namespace warpglass::symbols {

/// Makes the type that an entry describes. `body` gives its members once they are needed.
expr::TypeRef readType(const DebugInfo& info, EntryId entry, std::function<const expr::Body&()> body);
expr::Body readBody(const DebugInfo& info, EntryId entry);

} // namespace warpglass::symbols
