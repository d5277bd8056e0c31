#pragma once

#include "expr/Semantics.h"

/// Works out calls without running anything: those of the known library types, and of the module's own accessors.
namespace warpglass::expr {

Result<Object> callFunction(Semantics& semantics, const std::string& name, const std::vector<Object>& arguments);
Result<Object> callMember(Semantics& semantics, const Object& owner, const std::string& name,
                          const std::vector<Object>& arguments);
/// Returns `owner[index]`, for an array, a pointer, a container or a class with an `operator[]`.
Result<Object> subscript(Semantics& semantics, const Object& owner, const Object& index);

bool hasMemberFunction(const Scope& scope, const Type& type, std::string_view name);
/// Lists the member functions that can be called on an object of a library type, for completion.
std::vector<std::string> libraryFunctionsOf(const Object& owner);

} // namespace warpglass::expr
