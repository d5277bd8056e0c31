#pragma once

#include "inject/LibraryMessages.h"

namespace warpglass::inject {

/// The calling thread's Python frames, the innermost first. It does not need the interpreter's lock.
/// Empty unless the thread runs CPython 3.9 to 3.14, built with that lock.
std::vector<PythonFrame> pythonFrames();

} // namespace warpglass::inject
