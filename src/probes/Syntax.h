#pragma once

#include "probes/DwarfTypes.h"

namespace warpglass::probes {

struct Node {
    enum class Kind { Constant, Name, Member, Unary, Binary, Choice, Cast, Call };

    Kind kind = Kind::Constant;
    std::string text; ///< A name, or an operator. `a[i]` and `a->b` are written with `*`, `+` and `.`.
    Type type;        ///< Of a constant or a cast.
    std::size_t constant = 0;
    std::vector<Node> operands;
};

/// The literals stand apart from the tree, as a probe reads them from memory so that they can be changed.
struct Syntax {
    Node root;
    std::vector<std::uint64_t> constants;
    std::string shape; ///< The same for expressions that differ only in the values of their literals.
};

Result<Syntax> parseExpression(std::string_view text);

} // namespace warpglass::probes
