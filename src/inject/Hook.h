#pragma once

#include "inject/Driver.h"

#include <functional>
#include <utility>

namespace warpglass::inject {

/// One call of the program's to a hooked function, whichever way the library came to see it.
struct Call {
    const void* function = nullptr;  ///< The real one.
    bool hasPerThreadStream = false; ///< The null stream means the calling thread's own.
    bool isIntercepted = true;       ///< False in a callback of CUPTI, which does not promise to pass on a change.
    bool isToBeRepeated = false;     ///< A hook sets this to have the call made again, with the arguments as they are.
};

/// A hook is a function that takes the `Call` and the call's own arguments, and runs before the real function. An
/// argument that it takes by reference may be changed. What it returns, unless that is empty, runs afterwards.
using AfterCall = std::function<void(CUresult)>;

/// Runs only when the call has succeeded.
AfterCall onSuccess(auto action) {
    return [action](CUresult result) {
        if (result == CUDA_SUCCESS)
            action();
    };
}

/// True while the calling thread is in a hook or in a hooked function. The calls that those make are not hooked.
inline bool& isInsideHook() {
    static thread_local constinit bool inside = false;
    return inside;
}

} // namespace warpglass::inject
