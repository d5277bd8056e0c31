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

/// On the GPU, cuda-gdb takes a cast to a plain pointer for the host's memory, and then blames the address.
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

} // namespace warpglass::debugger
