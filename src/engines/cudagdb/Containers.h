#pragma once

#include "engines/cudagdb/MiChannel.h"
#include "model/Values.h"

namespace warpglass::cudagdb {

/// Describes the elements of a `std::vector` or a Thrust vector. They are found without Python or a function call.
struct Container {
    std::string data; ///< An expression for a pointer to the first element.
    std::uint64_t length = 0;
    bool holdsBits = false;
    bool isSound = true; ///< False when its members make no sense, as before its constructor has run.

    std::string element(std::uint64_t index) const;
};

/// Recognises a container by how cuda-gdb printed it, which sees through typedefs. Returns nothing for other values.
Result<std::optional<Container>> asContainer(MiChannel& channel, const std::string& expression, const Value& printed);

} // namespace warpglass::cudagdb
