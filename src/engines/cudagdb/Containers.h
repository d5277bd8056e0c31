#pragma once

#include "model/Values.h"

namespace warpglass::cudagdb {

class MiChannel;

/// The elements of a `std::vector`, or of one of Thrust's vectors. They are found with no Python, and no call.
struct Container {
    std::string data; ///< An expression for a pointer to them.
    std::uint64_t length = 0;
    bool holdsBits = false;
    bool isSound = true; ///< False when its members make no sense, as before its constructor has run.

    std::string element(std::uint64_t index) const;
};

/// Goes by how cuda-gdb has printed the expression, which sees through typedefs. Nothing for any other value.
Result<std::optional<Container>> asContainer(MiChannel& channel, const std::string& expression, const Value& printed);

} // namespace warpglass::cudagdb
