#pragma once

#include "probes/DwarfTypes.h"

namespace warpglass::probes {

struct Literal {
    Type type;
    std::uint64_t bits = 0;
};

/// A name, an operator or a literal of a C expression.
struct Token {
    std::string text;
    std::optional<Literal> literal;
};

Result<std::vector<Token>> tokensOf(std::string_view expression);

} // namespace warpglass::probes
