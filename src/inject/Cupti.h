#pragma once

#include "inject/Driver.h"
#include "inject/TraceLog.h"

#include <cupti.h>
#include <dlfcn.h>

namespace warpglass::inject {

/// The handle of the user's own CUPTI library, which is loaded at run time. It is null until then.
inline void*& cuptiLibrary() {
    static constinit void* library = nullptr;
    return library;
}

} // namespace warpglass::inject

#define WG_CUPTI(name) reinterpret_cast<decltype(&(name))>(realDlsym()(cuptiLibrary(), #name))
