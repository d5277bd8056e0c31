#pragma once

#include "base/Result.h"

#include <memory>
#include <nlohmann/json_fwd.hpp>

namespace warpglass::protocol {

/// A piece of JSON, held so that its users need not compile the JSON library.
using Payload = std::shared_ptr<const nlohmann::json>;

/// `encode` and `decode` are instantiated for every message, in the source file beside the header that declares it.
template <typename Message>
Payload encode(const Message& message);

template <typename Message>
Result<Message> decode(const Payload& payload);

} // namespace warpglass::protocol
