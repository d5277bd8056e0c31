#pragma once

#include "base/Progress.h"
#include "engines/cudagdb/GdbReader.h"

namespace warpglass::cudagdb {

struct ArraySource {
    engine::StopReader& reader;
    Places& places;
    const DeviceData& device;
};

/// Returns the whole value of a large array, vector or struct in the focused thread, formatted as cuda-gdb would.
///
/// cuda-gdb prints under a million elements a second, so this reads the bytes and prints them itself. It fails with
/// `BadInput` for an expression that is better left to cuda-gdb: any other kind of value, one that is small, too large
/// or not wholly readable, and one whose elements are not made of plain numbers.
Result<Value> printLargeArray(const ArraySource& source, const std::string& expression, Supervisor& supervisor);

} // namespace warpglass::cudagdb
