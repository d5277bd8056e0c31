#pragma once

#include "inject/Hook.h"
#include "inject/LibraryMessages.h"

#include <atomic>
#include <memory>

/// What the library knows of modules and kernels by their handles.
namespace warpglass::inject {

struct Kernel {
    KernelDescribed description;
    std::atomic<std::uint32_t>* launches = nullptr; ///< Shared by all kernels with its symbol.

    /// Takes the two ways in which a launch can pass them. Gives nothing when the parameters are not known.
    std::string packArguments(void** pointers, void** extra) const;
};

/// The handle is a `CUmodule` or a `CUlibrary`.
void noteModule(const void* handle, std::uint32_t number);
/// Forgets its kernels too, as the driver may use their handles again. Gives its number, or 0.
std::uint32_t forgetModule(const void* handle);

/// The handle is a `CUfunction` or a `CUkernel`. The agent is told of each kernel the first time.
/// Null for a handle that the driver does not know.
std::shared_ptr<const Kernel> kernelOf(const void* handle);
/// Whether the program got that handle by its kernel's name.
bool isKnownKernel(const void* handle);

AfterCall onLibraryGetModule(Call& call, CUmodule* module, CUlibrary library);
AfterCall onModuleGetFunction(Call& call, CUfunction* function, CUmodule module, const char* symbol);
AfterCall onLibraryGetKernel(Call& call, CUkernel* kernel, CUlibrary library, const char* symbol);
AfterCall onKernelGetFunction(Call& call, CUfunction* function, CUkernel kernel);

} // namespace warpglass::inject
