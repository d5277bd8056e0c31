#pragma once

#include "inject/Driver.h"
#include "inject/TraceLog.h"

#include <cupti.h>
#include <dlfcn.h>

namespace warpglass::inject {

/// The user's own CUPTI, which is loaded at run time. Null until then.
inline void*& cuptiLibrary() {
    static constinit void* library = nullptr;
    return library;
}

} // namespace warpglass::inject

#define WG_CUPTI(name) reinterpret_cast<decltype(&(name))>(realDlsym()(cuptiLibrary(), #name))
