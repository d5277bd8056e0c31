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

/// Of an integer or a pointer, in any radix that the user may have set for the output.
inline std::optional<std::uint64_t> numberIn(const Value& value) {
    return value.text.starts_with("0x") ? parseHex(value.text)
                                        : parseNumber<std::uint64_t>(value.text, value.text.starts_with('0') ? 8 : 10);
}

inline Value optimizedOut() {
    return decodeValue("<optimized out>");
}

inline bool isUnreadableMemory(const Value& value) {
    return !value.wasRead() && value.text.starts_with("Cannot access memory");
}

/// The one variable object, which is deleted as soon as it has told what it knows.
constexpr auto scratchObject = "wg";

inline std::string createCommand(std::string_view expression) {
    return concat("-var-create ", scratchObject, " * ", mi::quote(expression));
}

inline std::string deleteCommand() {
    return concat("-var-delete ", scratchObject);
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
