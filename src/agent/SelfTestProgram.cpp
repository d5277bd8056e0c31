#include "agent/SelfTestProgram.h"

#include "base/Result.h"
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

class Driver {
public:
    template <typename... Arguments>
    Status call(const char* name, Arguments... arguments) const {
        if (const int status = m_library.call(name, arguments...); status != 0)
            return failure(concat(name, " failed with ", gpu::errorName(m_library, status), "."));
        return Done{};
    }

private:
    platform::SharedLibrary m_library = gpu::loadCudaDriver();
};

Status launch(const Driver& driver, const void* image, const char* name, int expected) {
    Handle module = nullptr;
    Handle kernel = nullptr;
    std::uint64_t cells = 0;
    int seed = selftest::seed;
    std::array<int, selftest::threads> results{};
    std::array<void*, 2> arguments{&cells, &seed};
    WG_CHECK(driver.call("cuModuleLoadData", &module, image));
    WG_CHECK(driver.call("cuModuleGetFunction", &kernel, module, name));
    WG_CHECK(driver.call("cuMemAlloc_v2", &cells, sizeof results));
    WG_CHECK(driver.call("cuLaunchKernel", kernel, 1U, 1U, 1U, unsigned{selftest::threads}, 1U, 1U, 0U, Handle{},
                         arguments.data(), static_cast<void**>(nullptr)));
    WG_CHECK(driver.call("cuMemcpyDtoH_v2", results.data(), cells, sizeof results));
    if (results.back() != expected + selftest::threads - 1)
        return failure(concat(name, " computed a wrong result."));
    return Done{};
}

Status launchBoth() {
    const Driver driver;
    Handle context = nullptr;
    WG_CHECK(driver.call("cuInit", 0U));
    WG_CHECK(driver.call("cuDevicePrimaryCtxRetain", &context, 0));
    WG_CHECK(driver.call("cuCtxSetCurrent", context));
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
