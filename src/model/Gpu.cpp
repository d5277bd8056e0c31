#include "model/Gpu.h"

#include "base/Text.h"

#include <array>

namespace warpglass {

const Gpu* GpuList::find(std::string_view name) const {
    for (const auto& gpu : gpus) {
        if (name.empty() || name == gpu.uuid || parseNumber<int>(name) == gpu.index)
            return &gpu;
    }
    return nullptr;
}

std::string_view describe(GpuMode mode) {
    constexpr std::array names{"mode unknown", "preemption mode", "headless", "TCC mode"};
    return names.at(static_cast<std::size_t>(mode));
}

std::string_view describe(DriverModel model) {
    constexpr std::array names{"unknown", "Linux", "WDDM", "TCC", "MCDM"};
    return names.at(static_cast<std::size_t>(model));
}

std::string describe(const Gpu& gpu) {
    return concat("GPU ", gpu.index, " (", gpu.name, ")");
}

} // namespace warpglass
