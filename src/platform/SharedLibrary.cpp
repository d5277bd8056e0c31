#include "platform/SharedLibrary.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace warpglass::platform {

#ifdef _WIN32

SharedLibrary::SharedLibrary(const char* /*linuxName*/, const char* windowsName)
    : m_handle(LoadLibraryExA(windowsName, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32)) {}

void* SharedLibrary::find(const char* name) const {
    return m_handle ? reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(m_handle), name)) : nullptr;
}

#else

SharedLibrary::SharedLibrary(const char* linuxName, const char* /*windowsName*/)
    : m_handle(dlopen(linuxName, RTLD_NOW | RTLD_LOCAL)) {}

void* SharedLibrary::find(const char* name) const {
    return m_handle != nullptr ? dlsym(m_handle, name) : nullptr;
}

#endif

} // namespace warpglass::platform
