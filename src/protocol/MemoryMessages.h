#pragma once

#include "model/Memory.h"
#include "protocol/Messages.h"

namespace warpglass::protocol {

/// The bytes come as `BytesEvent`s before the reply.
struct ReadMemory : Request<"warpglass/memory", MemoryRead>, MemoryRequest {};

/// The next bytes of a memory read. They follow the JSON as a raw attachment.
struct BytesEvent {
    static constexpr auto name = "warpglass/bytes";
    int requestId = 0;
    std::string attachment;
};

struct WriteMemory : Request<"warpglass/writeMemory"> {
    MemorySpace space = MemorySpace::Host;
    std::uint64_t address = 0;
    std::string data; ///< Base64.
};

} // namespace warpglass::protocol
