// driver_user WAY FILE LAUNCHES loads a module through the driver API, and launches its kernel `stamp` that often.
// WAY is how it finds the driver's functions: "linked", "dlsym", "proc", or "perThread" for per-thread streams.
// A FILE that ends in .cu is compiled with NVRTC first. It runs against the real driver and against the stand-in.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <dlfcn.h>
#include <fstream>
#include <sstream>
#include <string>

namespace {

std::string way;

template <typename Function>
Function* find(Function* linked, const char* symbol, const char* name) {
    void* found = reinterpret_cast<void*>(linked);
    if (way == "dlsym")
        found = dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol);
    else if (way != "linked")
        cuGetProcAddress(name, &found, 12000, way == "perThread" ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM : 0,
                         nullptr);
    return reinterpret_cast<Function*>(found);
}

template <typename... Arguments>
void callNvrtc(const char* name, Arguments... arguments) {
    static void* const nvrtc = dlopen(std::getenv("NVRTC"), RTLD_NOW);
    if (reinterpret_cast<int (*)(Arguments...)>(dlsym(nvrtc, name))(arguments...) != 0)
        std::exit(3);
}

std::string compile(const std::string& source, const char* name) {
    void* program = nullptr;
    const char* options[] = {"-G", "-arch=sm_90"};
    std::size_t size = 0;
    callNvrtc("nvrtcCreateProgram", &program, source.c_str(), name, 0, nullptr, nullptr);
    callNvrtc("nvrtcCompileProgram", program, 2, options);
    callNvrtc("nvrtcGetCUBINSize", program, &size);
    std::string cubin(size, '\0');
    callNvrtc("nvrtcGetCUBIN", program, cubin.data());
    return cubin;
}

} // namespace

int main(int /*count*/, char** words) {
    way = words[1];
    std::ostringstream file;
    file << std::ifstream(words[2], std::ios::binary).rdbuf();
    const auto image = std::string(words[2]).ends_with(".cu") ? compile(file.str(), words[2]) : file.str();
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    CUfunction stamp = nullptr;
    CUdeviceptr out = 0;
    CUdeviceptr spare = 0;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    if (find(cuModuleLoadData, "cuModuleLoadData", "cuModuleLoadData")(&module, image.c_str()) != CUDA_SUCCESS)
        return 2;
    find(cuModuleGetFunction, "cuModuleGetFunction", "cuModuleGetFunction")(&stamp, module, "stamp");
    auto* const allocate = find(cuMemAlloc, "cuMemAlloc_v2", "cuMemAlloc");
    allocate(&out, 256);                                 // MARK:allocate
    allocate(&spare, 1024);                              // MARK:spare
    find(cuMemFree, "cuMemFree_v2", "cuMemFree")(spare); // MARK:free
    auto* const launch = find(cuLaunchKernel, "cuLaunchKernel", "cuLaunchKernel");
    char tag = 7;
    for (int step = 1; step <= std::atoi(words[3]); ++step) {
        void* arguments[] = {&tag, &out, &step};
        launch(stamp, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr); // MARK:launch
    }
    std::size_t size = 0;
    const bool asksForMarker = std::getenv("ASK_FOR_MARKER") != nullptr;
    if (asksForMarker)
        std::puts(cuModuleGetGlobal(nullptr, &size, module, "replacementMarker") == CUDA_SUCCESS ? "replaced" : "own");
    int first = 0;
    return cuMemcpyDtoH(&first, out, sizeof first);
}
