#pragma once

#include "expr/Object.h"

/// Knows how the containers of libstdc++, Thrust and libcu++ keep their contents, so that no function has to be called.
namespace warpglass::expr {

constexpr std::string_view damagedContainer = "It is not constructed, or has been overwritten.";

/// How the nodes of a container are linked.
enum class NodeLayout { List, Tree, Hash };

/// A container, a string or a view.
struct Sequence {
    TypeRef element;
    TermRef length; ///< It fails if the container's fields make no sense.
    TermRef data;   ///< The address of the first element, if they lie side by side.
    std::function<Object(const TermRef& position)> at;
    bool isText = false;
    bool isMap = false;
    bool hasFixedLength = false;
    /// Set for a set or a map. It returns the address of the first element for which the test holds, or 0.
    std::function<TermRef(const std::function<TermRef(const Object& element)>& test)> find;
};

std::optional<Sequence> sequenceIn(const Object& object, const Temporaries& temporaries);

/// A class that holds one value or none: a smart pointer, an optional or an atomic.
struct Holder {
    enum class Kind { Pointer, Optional, Atomic };

    Kind kind = Kind::Pointer;
    Object content;   ///< For a smart pointer, the plain pointer.
    TermRef hasValue; ///< Set for an optional.
    TermRef useCount; ///< Set for a shared or a weak pointer.
};

std::optional<Holder> holderIn(const Object& object, const Temporaries& temporaries);

/// Returns the elements of a `std::tuple`, in order.
std::optional<std::vector<Object>> tupleIn(const Object& object, const Temporaries& temporaries);

/// Follows a chain of members, or returns nothing if one of them is missing.
std::optional<Object> memberAt(Object object, std::initializer_list<std::string_view> path,
                               const Temporaries& temporaries);

/// Whether this file, or `Tensor.h`, presents objects of the type.
bool isLibraryType(const TypeRef& type);

} // namespace warpglass::expr
