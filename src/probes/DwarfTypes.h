#pragma once

#include "probes/Dwarf.h"

namespace warpglass::probes {

/// A C type without its typedef names and qualifiers. An enumeration is treated as an integer.
struct Type {
    enum class Kind { Opaque, Bool, Signed, Unsigned, Float, Pointer, Reference, Array, Record };

    Kind kind = Kind::Opaque;
    std::uint64_t size = 0;
    std::shared_ptr<const Type> target; ///< The type that is pointed or referred to, or an array's element type.
    const Entry* record = nullptr;

    bool isInteger() const { return kind == Kind::Bool || kind == Kind::Signed || kind == Kind::Unsigned; }
    bool isNumber() const { return isInteger() || kind == Kind::Float; }
    bool isScalar() const { return isNumber() || kind == Kind::Pointer; }
    /// Compares kind and size only, so all pointers are alike.
    bool isLike(const Type& other) const { return kind == other.kind && size == other.size; }
};

inline const Type boolType{Type::Kind::Bool, 1};
inline const Type intType{Type::Kind::Signed, 4};
inline const Type unsignedType{Type::Kind::Unsigned, 4};
inline const Type longType{Type::Kind::Signed, 8};
inline const Type sizeType{Type::Kind::Unsigned, 8};
inline const Type floatType{Type::Kind::Float, 4};
inline const Type doubleType{Type::Kind::Float, 8};

Type pointerTo(const Type& target);

/// Returns the type of a variable, a member or an enumerator.
Type typeOf(const Dwarf& dwarf, const Entry& entry);

struct BitField {
    std::uint64_t shift = 0;
    std::uint64_t width = 0;
};

struct Member {
    Type type;
    std::uint64_t offset = 0;
    std::optional<BitField> bits;
};

/// Also searches base classes and anonymous unions.
std::optional<Member> findMember(const Dwarf& dwarf, const Type& record, std::string_view name);

} // namespace warpglass::probes
