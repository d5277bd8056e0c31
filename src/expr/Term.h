#pragma once

#include "expr/Type.h"

#include <span>

namespace warpglass::expr {

struct Symbol;
struct Term;
using TermRef = std::shared_ptr<const Term>;

enum class Op {
    // These have no operands.
    Constant,
    Literal,    ///< A constant that a probe reads from memory, at the position `index`.
    Coordinate, ///< `text` is a name such as "threadIdx.x".
    Value,      ///< The value of the scalar variable `symbol`.
    Address,    ///< The address of the variable `symbol`.
    Temporary,  ///< The address of an object that exists only in `Temporaries`.
    Fail,       ///< There is no value, and `text` says why.

    Load,
    DynamicSharedSize, ///< The operand is the address at which that memory begins.
    InSpace,           ///< The address that has its operand as the offset into `space`.
    ToOffset,          ///< The inverse of `InSpace`.
    Choice,            ///< Only the operand that is chosen is evaluated.

    // `calculate` works these out. Their operands have one type, except that a shift's count is an `unsigned`.
    Convert,
    Bitcast,
    Add,
    Subtract,
    Multiply,
    MultiplyHigh,
    MultiplyAdd,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    Not,
    ShiftLeft,
    ShiftRight,
    Negate,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Truncate,
    RoundToEven,
    PopCount,
    LeadingZeros,
    ReverseBits,

    // Only the host's containers use these. `index` is their `NodeLayout`.
    NthNode,     ///< The operands are the container's header, its length and the position.
    FindNode,    ///< The operands are the header, the length and a test of `CurrentNode`. No match gives 0.
    CurrentNode, ///< The node that `FindNode` is testing.
    SameBytes,   ///< The operands are two addresses and a size.
};

/// A computation with one scalar result. The checker reduces an expression to terms, and both back ends take those.
///
/// A number that is narrower than 64 bits is extended as its sign requires. A half or another small float is only ever
/// moved or cast to bits. Arithmetic is on 32 or 64 bits, and has the GPU's results where C leaves them undefined.
struct Term {
    Op op = Op::Constant;
    NumberType type;
    std::vector<TermRef> operands;
    std::uint64_t bits = 0;
    std::size_t index = 0;
    std::string text;
    std::shared_ptr<const Symbol> symbol;
    std::optional<MemorySpace> space; ///< The memory that an address is known to point into.
    TextRange range;                  ///< The part of the expression to blame if this term fails.
    unsigned depth = 0;
};

/// Makes a term, or a simpler one with the same value.
TermRef make(Term term);
TermRef make(Op op, const NumberType& type, std::vector<TermRef> operands);
TermRef constant(const NumberType& type, std::uint64_t bits);
TermRef realConstant(const NumberType& type, double value);
TermRef failing(const NumberType& type, std::string why, const TextRange& range = {});
std::optional<std::uint64_t> constantIn(const TermRef& term);

/// Applies an operator whose result has the type of its first operand, or is a `bool` for a comparison.
TermRef operate(Op op, const TermRef& first, const TermRef& second = nullptr);
/// The same, with a whole number as the second operand.
TermRef operate(Op op, const TermRef& first, std::uint64_t second);
/// Converts a number as a C++ cast does.
TermRef convert(const TermRef& term, const NumberType& type);
TermRef bitcast(const TermRef& term, const NumberType& type);
TermRef choose(const TermRef& test, const TermRef& yes, const TermRef& no);
/// C's `&&`, `||` and `!` on terms of type `bool`.
TermRef both(const TermRef& first, const TermRef& second);
TermRef either(const TermRef& first, const TermRef& second);
TermRef opposite(const TermRef& test);

/// Splits an address into a base and a constant offset.
std::pair<const Term*, std::uint64_t> splitAddress(const TermRef& address);
NumberType unsignedOfSize(unsigned size);

} // namespace warpglass::expr
