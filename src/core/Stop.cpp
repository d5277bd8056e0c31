#include "core/Stop.h"

#include "core/Text.h"

#include <algorithm>

namespace warpglass {

std::string Frame::name() const {
    return function.empty() ? toHex(address) : function;
}

bool anyResident(const std::vector<Kernel>& kernels) {
    return std::any_of(kernels.begin(), kernels.end(), [](const Kernel& kernel) { return kernel.resident; });
}

} // namespace warpglass
