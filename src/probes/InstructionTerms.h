#pragma once

#include "expr/Term.h"

/// Translates PTX's arithmetic into terms, for `Accessors.h`.
namespace warpglass::probes {

/// Returns the source operand at a position, as a value of a type.
using Sources = std::function<Result<expr::TermRef>(std::size_t index, const NumberType& type)>;

/// Returns the types among an opcode's modifiers, in order. A predicate is a `bool`.
std::vector<NumberType> typesIn(std::string_view opcode);
/// Takes a register's content as an instruction of another type does: it keeps the low bits, or extends them.
expr::TermRef asOperand(const expr::TermRef& content, const NumberType& type);
/// Returns a literal or a thread's coordinate, or null for any other operand.
expr::TermRef immediateOrSpecial(std::string_view operand, const NumberType& type);
/// Fails for an instruction that has an effect, or whose exact result only the GPU knows.
Result<expr::TermRef> termOfInstruction(std::string_view opcode, const Sources& sources);

} // namespace warpglass::probes
