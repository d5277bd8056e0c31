// Stands in for the part of the CUDA driver that driver_user calls: one GPU of compute capability 9.0, on which
// modules load and launches succeed, and nothing runs. Every kernel takes a char, a pointer and an int.
#include <array>
#include <cstdint>
#include <cstring>
#include <string>

namespace {

enum : int { Success = 0, InvalidValue = 1, InvalidImage = 200, NotFound = 500 };

template <typename Value>
int give(Value* place, std::type_identity_t<Value> value) {
    *place = value;
    return Success;
}

int theContext = 0;

} // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-unused-parameters, readability-named-parameter)
extern "C" {

/// NVRTC asks for the driver's cache this way.
int cuGetExportTable(const void**, const void*) {
    return NotFound;
}
int cuInit(unsigned) {
    return Success;
}
int cuDriverGetVersion(int* version) {
    return give(version, 13000);
}
int cuDeviceGetCount(int* count) {
    return give(count, 1);
}
int cuDeviceGetAttribute(int* value, int attribute, int) {
    constexpr int capabilityMajor = 75;
    return give(value, attribute == capabilityMajor ? 9 : 0);
}
int cuCtxGetCurrent(void** context) {
    return give(context, &theContext);
}
int cuDevicePrimaryCtxRetain(void** context, int) {
    return cuCtxGetCurrent(context);
}
int cuCtxSetCurrent(void*) {
    return Success;
}
int cuCtxPushCurrent_v2(void*) {
    return Success;
}
int cuCtxSynchronize() {
    return Success;
}

/// A module's handle is a copy of its image, if that is a fat binary.
int cuModuleLoadData(std::string** module, const char* image) {
    const std::string_view start = image;
    std::uint64_t size = 0;
    if (start.starts_with("\x50\xED\x55\xBA"))
        std::memcpy(&size, image + 8, sizeof size);
    else if (!start.starts_with("\177ELF") && start.find(".target") == std::string_view::npos)
        return InvalidImage;
    return give(module, new std::string(image, size));
}
int cuModuleGetGlobal_v2(void*, void*, const std::string* module, const char* name) {
    return module->find(name) != std::string::npos ? Success : NotFound;
}
int cuModuleGetFunction(void** function, void*, const char*) {
    return give(function, new int);
}
int cuFuncGetParamInfo(void*, std::size_t index, std::size_t* offset, std::size_t* size) {
    constexpr std::array<std::size_t, 3> sizes{1, 8, 4};
    return index < sizes.size() ? give(offset, 8 * index) + give(size, sizes.at(index)) : InvalidValue;
}

int cuMemAlloc_v2(void** address, std::size_t size) {
    return give(address, new char[size]);
}
int cuMemFree_v2(void*) {
    return Success;
}
int cuMemcpyDtoH_v2(void*, void*, std::size_t) {
    return Success;
}

int cuLaunchKernel(void*, unsigned, unsigned, unsigned, unsigned threads) {
    return threads <= 1024 ? Success : InvalidValue;
}
int cuLaunchKernel_ptsz(void*) {
    return Success;
}

int cuGetProcAddress_v2(const char* name, void** function, int, std::uint64_t flags, void*) {
    const std::string_view wanted = name;
    if (wanted == "cuLaunchKernel")
        return give(function, flags != 0 ? reinterpret_cast<void*>(cuLaunchKernel_ptsz)
                                         : reinterpret_cast<void*>(cuLaunchKernel));
    return give(function, wanted == "cuModuleLoadData"      ? reinterpret_cast<void*>(cuModuleLoadData)
                          : wanted == "cuModuleGetFunction" ? reinterpret_cast<void*>(cuModuleGetFunction)
                          : wanted == "cuMemAlloc"          ? reinterpret_cast<void*>(cuMemAlloc_v2)
                          : wanted == "cuMemFree"           ? reinterpret_cast<void*>(cuMemFree_v2)
                                                            : nullptr);
}
}
// NOLINTEND(readability-identifier-naming, misc-unused-parameters, readability-named-parameter)
