#pragma once

#include "base/Text.h"
#include "engines/cudagdb/Decoders.h"
#include "engines/cudagdb/MiChannel.h"

/// The commands that evaluate an expression, and the decoding of their replies.
namespace warpglass::cudagdb {

inline std::string evaluateCommand(std::string_view expression) {
    return "-data-evaluate-expression " + mi::quote(expression);
}

inline Value valueOf(const Reply& reply) {
    return reply.succeeded ? decodeValue(reply.results["value"].text) : decodeValueError(reply.message());
}

inline Value optimizedOut() {
    return decodeValue("<optimized out>");
}

inline bool isUnreadableMemory(const Value& value) {
    return !value.wasRead() && value.text.starts_with("Cannot access memory");
}

/// The name of the only MI variable object. It is created to learn a value's type, and deleted at once.
constexpr auto scratchObject = "wg";

inline std::string createCommand(std::string_view expression) {
    return concat("-var-create ", scratchObject, " * ", mi::quote(expression));
}

inline std::string deleteCommand() {
    return concat("-var-delete ", scratchObject);
}

/// For a reference, MI gives only the address that it refers to.
inline std::string throughReference(std::string_view expression) {
    return concat("*&(", expression, ")");
}

} // namespace warpglass::cudagdb
