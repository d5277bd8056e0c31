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

/// Adds a hint to a failed read. On the GPU, cuda-gdb takes a cast to a plain pointer for the host's memory.
inline Value withCastHint(std::string_view expression, Value value) {
    if (value.text.starts_with("Cannot access memory") && contains(expression, "*)") && !contains(expression, "(@"))
        value.text += ". On the GPU a cast must name the memory, as in (@global int*)(unsigned long long)x or (@shared "
                      "int*)&tile[0].";
    return value;
}

/// For a reference, MI gives only the address that it refers to.
inline std::string throughReference(std::string_view expression) {
    return concat("*&(", expression, ")");
}

} // namespace warpglass::cudagdb
