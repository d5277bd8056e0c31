#pragma once

#include "base/Result.h"
#include "model/ThreadFilter.h"

#include <vector>

/// What can be told about a C expression from its text alone.
namespace warpglass {

/// Refuses an expression that is empty, has unpaired brackets or quotes, or would change the program.
Status checkReadOnly(std::string_view expression);

/// Rewrites Nsight's `@blockIdx(x,y,z)` and `@threadIdx(x,y,z)` as C.
Result<std::string> expandCoordinateMacros(std::string_view condition);

/// Visual Studio's `pointer,100`: that many elements from a pointer.
struct ArrayView {
    std::string pointer; ///< The pointer expression, in brackets if a subscript needs them.
    std::uint64_t length = 0;
};

std::optional<ArrayView> parseArrayView(std::string_view expression);

/// Rewrites an array view for cuda-gdb, and leaves any other expression as it is.
std::string expandArrayView(std::string_view expression);

/// Adds brackets unless a postfix operator can follow the expression as it is.
std::string asOperand(std::string_view expression);

/// Returns true when the expression may dereference a pointer. In doubt, the answer is true.
bool mayFollowPointers(std::string_view expression);

/// Returns the names of the variables and functions in an expression, without member names.
std::vector<std::string> namesIn(std::string_view expression);

/// Returns the names in an expression as views into it. A qualified name such as "a::b" counts as one.
std::vector<std::string_view> scopedNamesIn(std::string_view expression);

/// Returns views of the subscripted operands, from left to right: "a.b" and "a.b[1]" for "2 * a.b[1][k]".
std::vector<std::string_view> subscriptedIn(std::string_view expression);
/// Returns views of each whole chain of accesses that ends in a member, such as `a[i].b->c`.
std::vector<std::string_view> membersIn(std::string_view expression);

/// Returns "saxpy" for "saxpy(int, float)". Brackets in a template's arguments are kept.
std::string withoutParameters(std::string_view signature);

/// This text is part of the name of the host function that nvcc generates to launch a kernel.
constexpr std::string_view launchStubPrefix = "__device_stub_";
bool isLaunchStub(std::string_view function);

/// A condition holds in a thread when the filter includes it and `rest` is empty or true.
struct SplitCondition {
    ThreadFilter filter;
    std::string rest;
};

/// Takes the plain comparisons of coordinates out of a chain of `&&`, so that they need no debugger to test.
SplitCondition splitCondition(std::string_view condition);

} // namespace warpglass
