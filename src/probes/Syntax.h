#pragma once

#include "probes/DwarfTypes.h"

namespace warpglass::probes {

struct Node {
    enum class Kind { Constant, Name, Member, Unary, Binary, Choice, Cast, Call };

    Kind kind = Kind::Constant;
    std::string text; ///< A name, or an operator. `a[i]` and `a->b` are written with `*`, `+` and `.`.
    Type type;        ///< The type of a constant, or the target type of a cast.
    std::size_t constant = 0;
    std::vector<Node> operands;
};

/// A parsed expression. Its literals are kept apart, as a probe reads them from memory so that they can change.
struct Syntax {
    Node root;
    std::vector<std::uint64_t> constants;
    std::string shape; ///< Equal for expressions that differ only in the values of their literals.
};

Result<Syntax> parseExpression(std::string_view text);

} // namespace warpglass::probes
