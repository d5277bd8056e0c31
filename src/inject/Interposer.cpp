// The entry point under cuda-gdb. The library is preloaded, and intercepts the program's calls to the driver.
//
// A program finds a function of the driver in one of three ways, and each gives it our wrapper instead: it links to the
// function, it asks `dlsym`, or it asks `cuGetProcAddress`.
#include "inject/AgentLink.h"
#include "inject/HookTable.h"

#include <cstring>
#include <dlfcn.h>
#include <utility>

namespace warpglass::inject {
namespace {

CUresult getProcAddress(const char* name, void** function, int version, std::uint64_t flags);
CUresult getProcAddressAndStatus(const char* name, void** function, int version, std::uint64_t flags, void* status);

/// Finds what a caller that links to a function would get without this library.
void* nextDefinition(const char* library, const char* name) {
    void* next = realDlsym()(RTLD_NEXT, name);
    // A library that a plug-in has loaded for itself is not in the global scope. If that search fails too, the first
    // look-up is repeated, so that `dlerror` reports the failure.
    void* local = next == nullptr ? symbolInLoaded(library, name) : nullptr;
    return next != nullptr ? next : local != nullptr ? local : realDlsym()(RTLD_NEXT, name);
}

template <SymbolName Name, SymbolName Library, auto Hook, bool HasPerThreadStream, typename = decltype(Hook)>
class Wrapper;

template <SymbolName Name, SymbolName Library, auto Hook, bool HasPerThreadStream, typename... Parameters>
class Wrapper<Name, Library, Hook, HasPerThreadStream, AfterCall (*)(Call&, Parameters...)> {
public:
    /// Returns a function that runs the hook around `real`. There are several slots because one name can stand for
    /// several functions, as when a program has loaded two releases of NVRTC.
    static void* around(void* real) {
        const std::array wrappers{&throughSlot<0>, &throughSlot<1>, &throughSlot<2>};
        for (std::size_t slot = 0; slot < wrappers.size(); ++slot) {
            void* held = nullptr;
            if (realFunctions.at(slot).compare_exchange_strong(held, real) || held == real)
                return reinterpret_cast<void*>(wrappers.at(slot));
        }
        return real;
    }

    static CUresult forLinkedCallers(std::remove_reference_t<Parameters>... arguments) {
        static constinit std::atomic<void*> real = nullptr;
        if (real == nullptr)
            real = nextDefinition(Library.text.data(), Name.text.data());
        return real != nullptr ? run(real, arguments...) : CUDA_ERROR_NOT_FOUND;
    }

private:
    static inline constinit std::array<std::atomic<void*>, 3> realFunctions{};

    template <std::size_t Slot>
    static CUresult throughSlot(std::remove_reference_t<Parameters>... arguments) {
        return run(std::get<Slot>(realFunctions), arguments...);
    }

    static CUresult run(void* function, std::remove_reference_t<Parameters>... arguments) {
        auto* const real = reinterpret_cast<CUresult (*)(std::remove_reference_t<Parameters>...)>(function);
        if (channel() == nullptr || std::exchange(isInsideHook, true))
            return real(arguments...);
        Call call{function, HasPerThreadStream};
        const auto after = Hook(call, arguments...);
        auto result = CUDA_SUCCESS;
        do {
            result = real(arguments...);
            call.isToBeRepeated = false;
            if (after)
                after(result);
        } while (call.isToBeRepeated);
        isInsideHook = false;
        return result;
    }
};

struct Hooked {
    const char* symbol = nullptr;
    const char* library = nullptr;
    void* (*around)(void* real) = nullptr;
    const char* procName = ""; ///< This and the next two are for `cuGetProcAddress`.
    int since = 0;
    bool hasPerThreadStream = false;
};

#define WG_WRAPPER(symbol, hook, perThread) Wrapper<symbol, "libcuda.so", hook, perThread>
#define WG_ROW(symbol, name, since, hook)                                                                              \
    Hooked{#symbol, driverLibrary, WG_WRAPPER(#symbol, hook, false)::around, name, since},
#define WG_PER_THREAD_ROW(symbol, name, since, hook)                                                                   \
    Hooked{#symbol "_ptsz", driverLibrary, WG_WRAPPER(#symbol "_ptsz", hook, true)::around, name, since, true},

using NvrtcWrapper = Wrapper<"nvrtcGetCUBIN", "libnvrtc.", onNvrtcGetCubin, false>;

template <SymbolName Name, auto Hook>
constexpr Hooked jitLinkRow() {
    return {Name.text.data(), "libnvJitLink.", Wrapper<Name, "libnvJitLink.", Hook, false>::around};
}

constexpr std::array hookedFunctions{
    Hooked{"cuGetProcAddress", driverLibrary, [](void* /*real*/) { return reinterpret_cast<void*>(getProcAddress); },
           "cuGetProcAddress", 11030},
    Hooked{"cuGetProcAddress_v2", driverLibrary,
           [](void* /*real*/) { return reinterpret_cast<void*>(getProcAddressAndStatus); }, "cuGetProcAddress", 12000},
    Hooked{"nvrtcGetCUBIN", "libnvrtc.", NvrtcWrapper::around},
    jitLinkRow<"nvJitLinkAddData", onJitLinkAddData>(),
    jitLinkRow<"nvJitLinkAddFile", onJitLinkAddFile>(),
    jitLinkRow<"nvJitLinkGetLinkedCubin", onJitLinkGetCubin>(),
    jitLinkRow<"nvJitLinkDestroy", onJitLinkDestroy>(),
    WG_STREAM_HOOKS(WG_PER_THREAD_ROW) WG_STREAM_HOOKS(WG_ROW) WG_DRIVER_HOOKS(WG_ROW)};

/// Compares the names by hand, because a sanitizer's runtime calls `dlsym` before its own `strcmp` works.
const Hooked* hookedFunction(const char* symbol) {
    for (const auto& each : hookedFunctions) {
        const char* ours = each.symbol;
        const char* theirs = symbol;
        for (; *ours != '\0' && *ours == *theirs; ++ours)
            ++theirs;
        if (*ours == *theirs)
            return &each;
    }
    return nullptr;
}

/// Replaces a result of `cuGetProcAddress` with its wrapper. A function's parameters can change between CUDA releases,
/// so it is wrapped only if the driver returns the same address for the release that the hook was written for.
void wrapProcedure(const char* name, void*& function, int version, std::uint64_t flags) {
    constexpr int firstWithGetProcAddress = 11030;
    const bool wantsPerThreadStream = (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
    for (const auto& each : hookedFunctions) {
        if (std::strcmp(each.procName, name) != 0 || each.since > std::max(version, firstWithGetProcAddress) ||
            (each.hasPerThreadStream && !wantsPerThreadStream))
            continue;
        void* known = nullptr;
        driver<"cuGetProcAddress_v2">(name, &known, each.since, flags, nullptr);
        if (known == function) {
            function = each.around(function);
            return;
        }
    }
}

template <SymbolName Name, typename... Status>
CUresult findProcedure(const char* name, void** function, int version, std::uint64_t flags, Status... status) {
    const auto result = driver<Name>(name, function, version, flags, status...);
    if (result == CUDA_SUCCESS && *function != nullptr && channel() != nullptr)
        wrapProcedure(name, *function, version, flags);
    return result;
}

CUresult getProcAddress(const char* name, void** function, int version, std::uint64_t flags) {
    return findProcedure<"cuGetProcAddress">(name, function, version, flags);
}

CUresult getProcAddressAndStatus(const char* name, void** function, int version, std::uint64_t flags, void* status) {
    return findProcedure<"cuGetProcAddress_v2">(name, function, version, flags, status);
}

bool isOurs(const void* function) {
    Dl_info info{};
    return ::dladdr(function, &info) != 0 && info.dli_fname == ownPath();
}

void* findHooked(void* library, const char* symbol) {
    const auto* hooked = hookedFunction(symbol);
    void* found = realDlsym()(library, symbol);
    // Our own export must not make a program believe that a library is loaded.
    if (found != nullptr ? isOurs(found) : library == RTLD_DEFAULT)
        found = nextDefinition(hooked->library, symbol);
    return found != nullptr ? hooked->around(found) : nullptr;
}

} // namespace

/// Returns the function that should handle a call of `dlsym`: ours for a hooked symbol, and otherwise the real one.
extern "C" Dlsym chooseDlsym(void* library, const char* symbol) {
    return library != RTLD_NEXT && symbol != nullptr && hookedFunction(symbol) != nullptr ? findHooked : realDlsym();
}

// The real dlsym identifies its caller by the return address, so ours jumps to it instead of calling it.
asm(R"(
    .pushsection .text
    .globl dlsym
    .type dlsym, @function
dlsym:
    .cfi_startproc
    sub $24, %rsp
    .cfi_adjust_cfa_offset 24
    mov %rdi, (%rsp)
    mov %rsi, 8(%rsp)
    call chooseDlsym
    mov (%rsp), %rdi
    mov 8(%rsp), %rsi
    add $24, %rsp
    .cfi_adjust_cfa_offset -24
    jmp *%rax
    .cfi_endproc
    .size dlsym, . - dlsym
    .popsection
)");

// Exports a function under the driver's name, whatever its parameters are, as a jump through a pointer.
#define WG_EXPORT_AS(id, symbol, ...)                                                                                  \
    extern "C" constinit const auto wgTarget##id = __VA_ARGS__;                                                        \
    asm(".pushsection .text\n.globl " symbol "\n.type " symbol ", @function\n" symbol ": jmp *wgTarget" #id            \
        "(%rip)\n.size " symbol ", . - " symbol "\n.hidden wgTarget" #id "\n.popsection");
#define WG_EXPORT(symbol, name, since, hook)                                                                           \
    WG_EXPORT_AS(Of##symbol, #symbol, &WG_WRAPPER(#symbol, hook, false)::forLinkedCallers)
#define WG_PER_THREAD_EXPORT(symbol, name, since, hook)                                                                \
    WG_EXPORT_AS(PerThread##symbol, #symbol "_ptsz", &WG_WRAPPER(#symbol "_ptsz", hook, true)::forLinkedCallers)

// NOLINTBEGIN(readability-identifier-naming): the names end in those of the driver's functions.
WG_DRIVER_HOOKS(WG_EXPORT)
WG_STREAM_HOOKS(WG_EXPORT)
WG_STREAM_HOOKS(WG_PER_THREAD_EXPORT)
WG_EXPORT_AS(OfGetProcAddress, "cuGetProcAddress", &getProcAddress)
WG_EXPORT_AS(OfGetProcAddress2, "cuGetProcAddress_v2", &getProcAddressAndStatus)
WG_EXPORT_AS(OfNvrtcGetCubin, "nvrtcGetCUBIN", &NvrtcWrapper::forLinkedCallers)
// NOLINTEND(readability-identifier-naming)

} // namespace warpglass::inject
