#include "gpu/Nvml.h"

#include "base/Text.h"
#include "gpu/CudaDriver.h"
#include "gpu/Modes.h"
#include "platform/SharedLibrary.h"

#include <algorithm>
#include <array>

namespace warpglass::gpu {
namespace {

using Device = struct NvmlDevice*;

struct PciInfo {
    std::array<char, 16> shortBusId;
    unsigned domain, bus, device, product, subsystem;
    std::array<char, 32> busId;
};

class Nvml {
public:
    explicit operator bool() const { return static_cast<bool>(m_library); }

    /// Calls the latest version of a function that the installed library has.
    template <typename... Arguments>
    bool call(const char* name, Arguments... arguments) const {
        for (const char* suffix : {"_v3", "_v2", ""}) {
            if (const int status = m_library.call(concat(name, suffix).c_str(), arguments...);
                status != platform::SharedLibrary::missingFunction)
                return status == 0;
        }
        return false;
    }

    template <typename... Arguments>
    bool callExactly(const char* name, Arguments... arguments) const {
        return m_library.call(name, arguments...) == 0;
    }

    template <typename... Arguments>
    std::string text(const char* name, Arguments... arguments) const {
        std::array<char, 128> buffer{};
        return call(name, arguments..., buffer.data(), static_cast<unsigned>(buffer.size() - 1)) ? buffer.data() : "";
    }

    std::optional<bool> flag(const char* name, Device device) const {
        int state = 0;
        return call(name, device, &state) ? std::optional(state != 0) : std::nullopt;
    }

private:
    platform::SharedLibrary m_library{"libnvidia-ml.so.1", "nvml.dll"};
};

DriverModel driverModelOf(const Nvml& nvml, Device device) {
    constexpr std::array models{DriverModel::Wddm, DriverModel::Tcc, DriverModel::Mcdm};
    unsigned current = 0;
    unsigned pending = 0;
    const bool known = nvml.call("nvmlDeviceGetDriverModel", device, &current, &pending) && current < models.size();
    return known ? models.at(current) : DriverModel::Unknown;
}

bool isTccCapable(const Nvml& nvml, Device device) {
    // The brands are Quadro, Tesla, Titan, Quadro RTX, NVIDIA RTX, data-centre NVIDIA and Titan RTX, but no GeForce.
    constexpr std::array capable{1, 2, 6, 12, 13, 14, 16};
    int brand = 0;
    return nvml.call("nvmlDeviceGetBrand", device, &brand) && std::count(capable.begin(), capable.end(), brand) > 0;
}

std::string busIdOf(const Nvml& nvml, Device device) {
    PciInfo pci{};
    return nvml.call("nvmlDeviceGetPciInfo", device, &pci)
               ? normalBusId(pci.busId[0] != 0 ? pci.busId.data() : pci.shortBusId.data())
               : "";
}

Gpu describeDevice(const Nvml& nvml, Device device) {
    Gpu gpu{.name = nvml.text("nvmlDeviceGetName", device),
            .uuid = nvml.text("nvmlDeviceGetUUID", device),
            .busId = busIdOf(nvml, device),
            .driverModel = driverModelOf(nvml, device),
            .drivesDisplay = nvml.flag("nvmlDeviceGetDisplayActive", device),
            .displayAttached = nvml.flag("nvmlDeviceGetDisplayMode", device),
            .tccCapable = isTccCapable(nvml, device)};
    if (Release capability;
        nvml.call("nvmlDeviceGetCudaComputeCapability", device, &capability.major, &capability.minor))
        gpu.computeCapability = toString(capability);
    return gpu;
}

/// Returns a card's MIG instances, or else the card itself. An instance has the card's bus id and mode.
std::vector<Gpu> gpusOnCard(const Nvml& nvml, Device device) {
    const auto card = describeDevice(nvml, device);
    std::vector<Gpu> instances;
    unsigned slots = 0;
    nvml.call("nvmlDeviceGetMaxMigDeviceCount", device, &slots);
    for (unsigned slot = 0; slot < slots; ++slot) {
        if (Device handle = nullptr; nvml.call("nvmlDeviceGetMigDeviceHandleByIndex", device, slot, &handle)) {
            auto& instance = instances.emplace_back(card);
            instance.name = nvml.text("nvmlDeviceGetName", handle);
            instance.uuid = nvml.text("nvmlDeviceGetUUID", handle);
        }
    }
    return instances.empty() ? std::vector{card} : instances;
}

} // namespace

GpuList listNvmlGpus() {
    const Nvml nvml;
    if (!nvml || !nvml.call("nvmlInit"))
        return {.problem = nvml ? "NVML does not start" : "NVML is not installed"};
    GpuList list{.driverVersion = nvml.text("nvmlSystemGetDriverVersion")};
    if (int version = 0; nvml.call("nvmlSystemGetCudaDriverVersion", &version))
        list.cudaVersion = toString(cudaRelease(version));
    unsigned count = 0;
    nvml.call("nvmlDeviceGetCount", &count);
    for (unsigned index = 0; index < count; ++index) {
        if (Device device = nullptr; nvml.call("nvmlDeviceGetHandleByIndex", index, &device))
            std::ranges::move(gpusOnCard(nvml, device), std::back_inserter(list.gpus));
    }
    nvml.call("nvmlShutdown");
    return list;
}

std::optional<std::uint64_t> freeMemory(std::string_view busId) {
    struct Memory {
        std::uint64_t total, free, used;
    };
    const Nvml nvml;
    if (!nvml || !nvml.call("nvmlInit"))
        return std::nullopt;
    std::optional<std::uint64_t> free;
    unsigned count = 0;
    nvml.call("nvmlDeviceGetCount", &count);
    for (unsigned index = 0; index < count && !free; ++index) {
        Device device = nullptr;
        // The second version of nvmlDeviceGetMemoryInfo takes a different struct.
        if (Memory memory{}; nvml.call("nvmlDeviceGetHandleByIndex", index, &device) &&
                             busIdOf(nvml, device).ends_with(lowerCase(busId)) &&
                             nvml.callExactly("nvmlDeviceGetMemoryInfo", device, &memory))
            free = memory.free;
    }
    nvml.call("nvmlShutdown");
    return free;
}

} // namespace warpglass::gpu
