#pragma once

#include "expr/Scope.h"
#include "expr/Syntax.h"

namespace warpglass::expr {

/// An expression whose names and types have been worked out.
struct Checked {
    Object object;
    Temporaries temporaries;
    Radix radix = Radix::Default;
    /// It needs nothing but C and the variables that the debug information names, so any C debugger would understand
    /// it.
    bool isPlain = true;
    bool usesOnlyC = true; ///< The same, whether or not such a debugger prints the result's type readably.
};

/// What is wanted of an expression.
enum class Use {
    Any,
    Scalar,    ///< The object has a value: an array gives its address, and a pair of halves is refused.
    Condition, ///< The value is a `bool`.
};

/// A probe reads the user's literals from memory, so that they can change without a rebuild.
enum class LiteralsAre { Constant, Changeable };

/// An error points at the part that is wrong. The result is valid for as long as the scope.
Result<Checked> check(std::string_view expression, const Scope& scope, Use use = Use::Any,
                      LiteralsAre literals = LiteralsAre::Constant);

/// Finds the type that a name such as "const half*" stands for.
Result<TypeRef> typeNamed(const TypeName& name, const Scope& scope);

/// Whether a C debugger prints values of the type readably.
bool isPlainType(const TypeRef& type, bool isOnGpu);
/// Whether only a full debugger can read it: a `long double`, an array of variable length or a class with a virtual
/// base.
bool needsDebugger(const Type& type);

} // namespace warpglass::expr
