#include "inject/Driver.h"

#include <atomic>
#include <dlfcn.h>
#include <link.h>
#include <string>

namespace warpglass::inject {
namespace {

void* symbolInFile(const char* path, const char* name) {
    void* library = ::dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr)
        return nullptr;
    void* symbol = realDlsym()(library, name);
    ::dlclose(library);
    return symbol;
}

} // namespace

Dlsym realDlsym() {
    // A sanitizer's runtime calls dlsym before any constructor has run, so this can neither allocate nor lock.
    static constinit std::atomic<Dlsym> real = nullptr;
    if (real == nullptr)
        real = reinterpret_cast<Dlsym>(::dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    return real;
}

void* symbolInLoaded(const char* library, const char* name) {
    struct Search {
        std::string_view wanted;
        std::string path;
    } search{library};
    const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
        auto& [wanted, path] = *static_cast<Search*>(data);
        const std::string_view file = object->dlpi_name;
        if (file.substr(file.rfind('/') + 1).starts_with(wanted))
            path = file;
        return path.empty() ? 0 : 1;
    };
    return ::dl_iterate_phdr(visit, &search) != 0 ? symbolInFile(search.path.c_str(), name) : nullptr;
}

void* symbolBeside(const void* function, const char* name) {
    Dl_info info{};
    return ::dladdr(function, &info) != 0 ? symbolInFile(info.dli_fname, name) : nullptr;
}

CUcontext currentContext() {
    CUcontext context = nullptr;
    driver<"cuCtxGetCurrent">(&context);
    return context;
}

} // namespace warpglass::inject
