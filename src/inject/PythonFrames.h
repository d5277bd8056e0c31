#pragma once

#include "inject/LibraryMessages.h"

namespace warpglass::inject {

/// Returns the calling thread's Python frames, innermost first, without taking the global interpreter lock.
/// The result is empty unless the thread runs CPython 3.9 to 3.14, in a build that is not free-threaded.
std::vector<PythonFrame> pythonFrames();

} // namespace warpglass::inject
