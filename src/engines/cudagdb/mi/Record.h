#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::mi {

/// A string, tuple or list. Looking up what is not there gives an empty value, so decoders need no checks on the way.
struct Value {
    std::string name; ///< Empty for the unnamed items of a list.
    std::string text;
    std::vector<Value> items;

    bool has(std::string_view itemName) const;
    const Value& operator[](std::string_view itemName) const;
    int toInt() const;
};

enum class RecordKind {
    Result,  ///< `^`
    Exec,    ///< `*`
    Notify,  ///< `=` and `+`
    Console, ///< `~` and `@`
    Log,     ///< `&`
    Prompt,
    Plain, ///< A line that is not MI: the driver and the toolkit's wrapper script print to the same stream.
};

struct Record {
    RecordKind kind = RecordKind::Plain;
    std::optional<std::uint64_t> token;
    std::string text; ///< The class ("done", "stopped"), or the text of a stream or plain line.
    Value results;
};

} // namespace warpglass::mi
