// Stands in for NVML and for the part of the CUDA driver that lists GPUs. It is built once under each name.
//
// WARPGLASS_STAND_IN_GPUS holds one GPU a line, in NVML's order: name, UUID, bus id, and any of the words display,
// attached, watchdog, wddm, tcc and mcdm, all separated by commas. CUDA's order is the reverse. In place of the lines,
// the variable may hold the path of a file of them, so that the machine can change during a test.
// A line whose UUID begins with MIG is an instance of the card that has the same bus id.

#include "base/Text.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace {

using namespace warpglass;
using Gpu = std::vector<std::string>;

constexpr int notSupported = 3;
constexpr int notFound = 6;
enum Field { Name, Uuid, BusId };

std::vector<Gpu> readGpus() {
    const char* variable = std::getenv("WARPGLASS_STAND_IN_GPUS");
    std::string text = variable != nullptr ? variable : "";
    if (text.starts_with('/')) {
        std::ifstream file(text);
        std::getline(file, text, '\0');
    }
    std::vector<Gpu> gpus;
    for (const auto line : split(text, '\n')) {
        if (const auto fields = split(line, ','); fields.size() > BusId)
            gpus.emplace_back(fields.begin(), fields.end());
    }
    return gpus;
}

std::vector<Gpu>& all() {
    static auto gpus = readGpus();
    return gpus;
}

bool isInstance(const Gpu& gpu) {
    return gpu[Uuid].starts_with("MIG");
}

std::vector<Gpu*> cards() {
    std::vector<Gpu*> found;
    for (auto& gpu : all()) {
        if (!isInstance(gpu))
            found.push_back(&gpu);
    }
    return found;
}

std::vector<Gpu*> instancesOf(const Gpu& card) {
    std::vector<Gpu*> found;
    for (auto& gpu : all()) {
        if (isInstance(gpu) && gpu[BusId] == card[BusId])
            found.push_back(&gpu);
    }
    return found;
}

/// Of a divided card, CUDA shows only the first instance unless another is named.
std::vector<Gpu> visible() {
    std::vector<Gpu> gpus;
    if (const char* only = std::getenv("CUDA_VISIBLE_DEVICES")) {
        std::ranges::copy_if(all(), std::back_inserter(gpus), [only](const Gpu& gpu) { return gpu[Uuid] == only; });
        return gpus;
    }
    for (const auto* card : cards()) {
        const auto instances = instancesOf(*card);
        gpus.insert(gpus.begin(), instances.empty() ? *card : *instances.front());
    }
    return gpus;
}

Gpu cudaGpu(int device) {
    return visible().at(static_cast<std::size_t>(device));
}

int has(const Gpu& gpu, const char* word) {
    return static_cast<int>(std::count(gpu.begin(), gpu.end(), word));
}

int give(char* buffer, const std::string& text) {
    buffer[text.copy(buffer, text.size())] = '\0';
    return 0;
}

int giveUuid(unsigned char* bytes, const Gpu& gpu) {
    const auto digits = replaceAll(gpu[Uuid].substr(3), "-", "");
    for (std::size_t at = 0; at < digits.size(); at += 2)
        *bytes++ = static_cast<unsigned char>(parseHex(digits.substr(at, 2)).value_or(0));
    return 0;
}

template <typename Value>
int give(Value* place, Value value) {
    *place = value;
    return 0;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

int nvmlInit_v2() {
    return 0;
}
int nvmlSystemGetDriverVersion(char* version, unsigned /*size*/) {
    return give(version, "580.95.05");
}
int nvmlDeviceGetCount_v2(unsigned* count) {
    return give(count, static_cast<unsigned>(cards().size()));
}
int nvmlDeviceGetHandleByIndex_v2(unsigned index, Gpu** gpu) {
    return give(gpu, cards().at(index));
}
int nvmlDeviceGetMaxMigDeviceCount(const Gpu* /*card*/, unsigned* count) {
    return give(count, 7U);
}
int nvmlDeviceGetMigDeviceHandleByIndex(const Gpu* card, unsigned index, Gpu** instance) {
    const auto instances = instancesOf(*card);
    return index < instances.size() ? give(instance, instances[index]) : notFound;
}
int nvmlDeviceGetName(const Gpu* gpu, char* name, unsigned /*size*/) {
    return give(name, gpu->at(Name));
}
int nvmlDeviceGetUUID(const Gpu* gpu, char* uuid, unsigned /*size*/) {
    return give(uuid, gpu->at(Uuid));
}
int nvmlDeviceGetPciInfo_v3(const Gpu* gpu, char* info) {
    constexpr int longBusId = 36;
    return give(info + longBusId, "0000" + gpu->at(BusId));
}
int nvmlDeviceGetCudaComputeCapability(const Gpu* /*gpu*/, int* major, int* minor) {
    return give(major, 9) + give(minor, 0);
}
int nvmlDeviceGetDisplayActive(const Gpu* gpu, int* active) {
    return give(active, has(*gpu, "display"));
}
int nvmlDeviceGetDisplayMode(const Gpu* gpu, int* attached) {
    return give(attached, has(*gpu, "attached"));
}
int nvmlDeviceGetDriverModel_v2(const Gpu* gpu, int* current, int* /*pending*/) {
    const int model = has(*gpu, "tcc") + 2 * has(*gpu, "mcdm");
    return model + has(*gpu, "wddm") > 0 ? give(current, model) : notSupported;
}

int cuInit(unsigned /*flags*/) {
    return 0;
}
int cuDriverGetVersion(int* version) {
    return give(version, 13020);
}
int cuDeviceGetCount(int* count) {
    return give(count, static_cast<int>(visible().size()));
}
int cuDeviceGet(int* device, int index) {
    return give(device, index);
}
int cuDeviceGetName(char* name, int /*size*/, int device) {
    return give(name, cudaGpu(device)[Name]);
}
int cuDeviceGetPCIBusId(char* busId, int /*size*/, int device) {
    return give(busId, cudaGpu(device)[BusId]);
}
int cuDeviceGetUuid(unsigned char* bytes, int device) {
    const auto isItsCard = [busId = cudaGpu(device)[BusId]](const Gpu& gpu) {
        return !isInstance(gpu) && gpu[BusId] == busId;
    };
    return giveUuid(bytes, *std::ranges::find_if(all(), isItsCard));
}
int cuDeviceGetUuid_v2(unsigned char* bytes, int device) {
    return giveUuid(bytes, cudaGpu(device));
}
int cuDeviceGetAttribute(int* value, int attribute, int device) {
    enum Attribute { Timeout = 17, Major = 75 };
    return give(value, attribute == Timeout ? has(cudaGpu(device), "watchdog") : attribute == Major ? 9 : 0);
}
}
// NOLINTEND(readability-identifier-naming)
