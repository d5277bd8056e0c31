#pragma once

#include <string>
#include <string_view>

namespace warpglass {

/// A name of C++ for a narrow column. One that is long loses its libraries' hidden namespaces and default allocators,
/// and then its templates' arguments, from the innermost outwards, until it is short.
std::string shortened(std::string_view name);

} // namespace warpglass
