#pragma once

#include "expr/Term.h"

#include <map>

namespace warpglass::expr {

/// What an expression stands for. It has an address if it is in memory, and a value if it is a scalar that can be had
/// without a load. It may have both.
struct Object {
    TypeRef type;
    TermRef value;
    TermRef address;
    std::optional<BitField> bits;
    TermRef length;   ///< Set for an array whose length is known only at run time.
    TextRange range;  ///< The part of the expression that it came from.
    TypeRef declared; ///< The reference type through which the object was named, if it was.
};

Object valueObject(TypeRef type, TermRef value);
Object valueObject(const TermRef& value);
Object objectAt(TypeRef type, TermRef address);

/// The objects that exist only while an expression is worked out, such as the stack and the result of an accessor.
/// Their contents are terms, so no back end needs memory for them.
class Temporaries {
public:
    /// Returns the address of a new object.
    TermRef create();
    static bool holds(const TermRef& address);
    /// Returns false if the address is not at a constant place in a temporary.
    bool store(const TermRef& address, const TermRef& value);
    /// Reads a temporary, or else the program's memory.
    TermRef load(const TermRef& address, const NumberType& type, const TextRange& range = {}) const;
    /// Makes sure that no new object is taken for one of `other`'s.
    void avoidThoseOf(const Temporaries& other) { m_count = std::max(m_count, other.m_count); }
    /// Takes the contents of `other` for the case that `test` is false.
    void merge(const TermRef& test, const Temporaries& other);

    /// Reads a scalar, or the pointer that a reference holds.
    TermRef read(const Object& object) const;
    /// Returns a member. A reference is replaced by what it refers to.
    Object member(const Object& owner, const Field& field) const;
    Object throughReference(const Object& object) const;

private:
    using Place = std::pair<std::size_t, std::uint64_t>;

    TermRef loadAt(const Place& place, const NumberType& type) const;
    TermRef byteAt(const Place& place) const;

    std::map<Place, TermRef> m_pieces;
    std::size_t m_count = 0;
};

} // namespace warpglass::expr
