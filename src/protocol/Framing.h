#pragma once

#include "protocol/Payload.h"

#include <optional>

namespace warpglass::protocol {

/// One message of the Debug Adapter Protocol.
struct Envelope {
    enum class Type { Request, Response, Event };

    Type type = Type::Request;
    int seq = 0;
    std::string name; ///< The command or the event.
    int requestSeq = 0;
    std::optional<Error> error;
    Payload payload;        ///< The arguments or the body.
    std::string attachment; ///< Bulk data, which follows the JSON. Only pieces of captures and of memory have any.
};

std::string frame(const Envelope& envelope);

/// Cuts a byte stream into messages, however it arrives. After an error the stream cannot be read any further.
class FrameReader {
public:
    static constexpr std::size_t largestMessage = std::size_t{1} << 30U;

    void feed(std::string_view bytes);
    Result<std::optional<Envelope>> next();

private:
    std::string m_buffer;
    std::size_t m_consumed = 0;
};

} // namespace warpglass::protocol
