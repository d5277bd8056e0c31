#pragma once

#include "core/Text.h"
#include "debugger/Decoders.h"
#include "debugger/MiChannel.h"

/// One expression to one value, for the readers of variables and of lanes.
namespace warpglass::debugger {

inline std::string evaluateCommand(std::string_view expression) {
    return "-data-evaluate-expression " + mi::quote(expression);
}

inline Value valueOf(const Reply& reply) {
    return reply.succeeded ? decodeValue(reply.results["value"].text) : decodeValueError(reply.message());
}

/// For a reference, MI gives only the address that it refers to.
inline std::string throughReference(std::string_view expression) {
    return concat("*&(", expression, ")");
}

} // namespace warpglass::debugger
