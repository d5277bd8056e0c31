#pragma once

#include "expr/Syntax.h"
#include "expr/Type.h"

/// Writes numbers and strings in the forms that cuda-gdb's console has, so that both read alike.
namespace warpglass::expr {

/// Appends a number. A radix other than the default changes only whole numbers.
void appendNumber(const NumberType& type, std::uint64_t bits, Radix radix, std::string& text);
/// Appends a number, an enumerator or a pointer. A number of one byte is followed by its character.
void appendScalar(const Type& type, std::uint64_t bits, Radix radix, std::string& text);
/// Appends bytes as a C string literal. Text that is valid UTF-8 keeps its letters.
void appendQuoted(std::string_view bytes, std::string& text);

} // namespace warpglass::expr
