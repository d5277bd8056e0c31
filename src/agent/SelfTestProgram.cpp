#include "agent/SelfTest.h"
#include "base/Text.h"
#include "gpu/CudaDriver.h"
#include "kernels/SelfTest.h"

#include <array>
#include <cstdio>

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "plainModule: .incbin \"" WARPGLASS_KERNELS "/plain.fatbin\"\n"
    ".balign 16\n"
    "nestedModule: .incbin \"" WARPGLASS_KERNELS "/nested.fatbin\"\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char plainModule, nestedModule;

namespace warpglass::agent {
namespace {

using Handle = struct CudaObject*;
using Driver = platform::SharedLibrary;

Status callDriver(const Driver& driver, const char* name, auto... arguments) {
    if (const int status = driver.call(name, arguments...); status != 0)
        return failure(concat(name, " failed with ", gpu::errorName(driver, status), "."));
    return Done{};
}

Status launch(const Driver& driver, const void* image, const char* name, int expected) {
    Handle module = nullptr;
    Handle kernel = nullptr;
    std::uint64_t cells = 0;
    int seed = selftest::seed;
    std::array<int, selftest::threads> results{};
    std::array<void*, 2> arguments{&cells, &seed};
    WG_CHECK(callDriver(driver, "cuModuleLoadData", &module, image));
    WG_CHECK(callDriver(driver, "cuModuleGetFunction", &kernel, module, name));
    WG_CHECK(callDriver(driver, "cuMemAlloc_v2", &cells, sizeof results));
    WG_CHECK(callDriver(driver, "cuLaunchKernel", kernel, 1U, 1U, 1U, unsigned{selftest::threads}, 1U, 1U, 0U, Handle{},
                        arguments.data(), static_cast<void**>(nullptr)));
    WG_CHECK(callDriver(driver, "cuMemcpyDtoH_v2", results.data(), cells, sizeof results));
    if (results.back() != expected + selftest::threads - 1)
        return failure(concat(name, " computed a wrong result."));
    return Done{};
}

Status launchBoth() {
    const auto driver = gpu::loadCudaDriver();
    Handle context = nullptr;
    WG_CHECK(callDriver(driver, "cuInit", 0U));
    WG_CHECK(callDriver(driver, "cuDevicePrimaryCtxRetain", &context, 0));
    WG_CHECK(callDriver(driver, "cuCtxSetCurrent", context));
    WG_CHECK(launch(driver, &plainModule, "selfTest", selftest::seed));
    return launch(driver, &nestedModule, "selfTestParent", selftest::seed + selftest::childOffset);
}

} // namespace

int runSelfTestKernels() {
    const auto status = launchBoth();
    if (!status)
        std::puts(status.error().message.c_str());
    return status ? 0 : 1;
}

} // namespace warpglass::agent
