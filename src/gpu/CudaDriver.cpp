#include "gpu/CudaDriver.h"

#include "core/Text.h"
#include "gpu/SharedLibrary.h"

#include <array>

namespace warpglass::gpu {
namespace {

constexpr int noDevice = 100;
constexpr int computeCapabilityMajor = 75;
constexpr int computeCapabilityMinor = 76;

/// In the form that `CUDA_VISIBLE_DEVICES` and nvidia-smi use.
std::string uuidOf(const SharedLibrary& driver, int device) {
    std::array<unsigned char, 16> bytes{};
    if (driver.call("cuDeviceGetUuid", bytes.data(), device) != 0)
        return {};
    constexpr std::string_view digits = "0123456789abcdef";
    std::string uuid = "GPU";
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (at == 0 || at == 4 || at == 6 || at == 8 || at == 10)
            uuid += '-';
        uuid += {digits[bytes[at] / 16], digits[bytes[at] % 16]};
    }
    return uuid;
}

int attribute(const SharedLibrary& driver, int device, int which) {
    int value = 0;
    driver.call("cuDeviceGetAttribute", &value, which, device);
    return value;
}

} // namespace

GpuList listCudaGpus() {
    const SharedLibrary driver("libcuda.so.1", "nvcuda.dll");
    if (!driver)
        return {.problem = "No NVIDIA driver is installed: the CUDA driver library cannot be loaded."};
    const int status = driver.call("cuInit", 0U);
    if (status != 0 && status != noDevice) {
        const char* name = "an unknown error";
        driver.call("cuGetErrorName", status, &name);
        return {.problem = concat("The NVIDIA driver does not start: it reports ", name ? name : "an error", ".")};
    }

    GpuList list;
    int count = 0;
    driver.call("cuDeviceGetCount", &count);
    for (int index = 0; index < count; ++index) {
        int device = 0;
        std::array<char, 256> name{};
        driver.call("cuDeviceGet", &device, index);
        driver.call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
        list.gpus.push_back({index, name.data(), uuidOf(driver, device),
                             concat(attribute(driver, device, computeCapabilityMajor), ".",
                                    attribute(driver, device, computeCapabilityMinor))});
    }
    if (list.gpus.empty())
        list.problem = "The NVIDIA driver finds no GPU, or CUDA_VISIBLE_DEVICES hides them all.";
    return list;
}

} // namespace warpglass::gpu
