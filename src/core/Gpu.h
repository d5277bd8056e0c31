#pragma once

#include <string>
#include <vector>

namespace warpglass {

struct Gpu {
    int index = 0; ///< CUDA's, under the program's `CUDA_VISIBLE_DEVICES`.
    std::string name;
    std::string uuid;
    std::string computeCapability;
};

struct GpuList {
    std::vector<Gpu> gpus;
    std::string problem; ///< Why there are none.
};

} // namespace warpglass
