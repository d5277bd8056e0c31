#pragma once

#include "expr/Lexer.h"
#include "model/Memory.h"

namespace warpglass::expr {

/// A type as it is written in a cast.
struct TypeName {
    std::string base;
    unsigned pointers = 0;
    bool isConst = false;
    bool isReference = false;
    std::optional<MemorySpace> space; ///< Set by `@shared` and its kin.
    bool namesSpace = false;          ///< This is also true for `@generic`.
};

struct Node {
    enum class Kind { Literal, Text, Name, Member, Index, Unary, Binary, Choice, Cast, Call, SizeOf };

    Kind kind = Kind::Literal;
    /// A name, an operator, or the bytes of a string. `a->b` is written with `*` and `.`. For a cast, this is its
    /// keyword if it has one.
    std::string text;
    TextRange range;
    std::vector<Node> operands; ///< The first operand of a call is what is called.
    Literal literal;
    TypeName type;
};

/// How a number is to be written, as one of Visual Studio's suffixes such as `,x` asks.
enum class Radix { Default, Decimal, Hex, UpperHex, Octal, Binary };

struct Syntax {
    Node root;
    std::optional<Node> length; ///< The `n` of `p,n` or `p,[n]`.
    Radix radix = Radix::Default;
    std::size_t suffixStart = 0; ///< The offset of the comma before the first suffix, if there is one.
};

Result<Syntax> parse(Tokens tokens);
Result<Syntax> parse(std::string_view expression);
/// Whether a name is that of a type in any program. `half` is not: it is also a common name for a variable.
bool isSurelyType(std::string_view name);
/// Parses the name of a type, such as "const float*".
Result<TypeName> parseTypeName(std::string_view text);

/// The literals of an expression, which a probe keeps in memory.
struct Literals {
    std::vector<std::uint64_t> values;
    std::string shape; ///< It is equal for expressions that differ only in values that a probe can change.
};

Result<Literals> literalsIn(std::string_view expression);

} // namespace warpglass::expr
