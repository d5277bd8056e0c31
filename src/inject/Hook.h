#pragma once

#include "inject/Driver.h"

#include <functional>
#include <utility>

namespace warpglass::inject {

/// One call that the program makes to a hooked function, seen through either `LD_PRELOAD` or CUPTI.
struct Call {
    const void* function = nullptr;  ///< The real function that the hook wraps.
    bool hasPerThreadStream = false; ///< The null stream means the calling thread's own.
    bool isIntercepted = true;       ///< False under CUPTI, which may ignore a change to the arguments.
    bool isToBeRepeated = false;     ///< A hook sets this to have the call repeated with the current arguments.
};

/// A hook is a function that takes the `Call` and the call's own arguments, and runs before the real function. It may
/// change an argument that it takes by reference. The `AfterCall` that it returns, if not empty, runs after the call.
using AfterCall = std::function<void(CUresult)>;

/// Returns an `AfterCall` that runs the action only if the call has succeeded.
AfterCall onSuccess(auto action) {
    return [action](CUresult result) {
        if (result == CUDA_SUCCESS)
            action();
    };
}

/// True while the calling thread is in a hook or in a hooked function. The calls that those make are not hooked.
inline thread_local constinit bool isInsideHook = false;

} // namespace warpglass::inject
