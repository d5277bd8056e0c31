#pragma once

#include "binary/Cursor.h"
#include "binary/Elf.h"
#include "probes/Ptx.h"

#include <cstdint>

/// The DWARF that a -G build keeps as text in its PTX. It has labels and symbols where DWARF has addresses, so no
/// DWARF library can read it. The same reader takes the form that ptxas gives it in a cubin.
namespace warpglass::probes {

enum class Tag : std::uint64_t {
    Array = 0x01,
    Class = 0x02,
    Enumeration = 0x04,
    Parameter = 0x05,
    Block = 0x0b,
    Member = 0x0d,
    Pointer = 0x0f,
    Reference = 0x10,
    Structure = 0x13,
    Typedef = 0x16,
    Union = 0x17,
    Inheritance = 0x1c,
    Inlined = 0x1d,
    Basic = 0x24,
    Const = 0x26,
    Enumerator = 0x28,
    Function = 0x2e,
    TemplateValue = 0x30,
    Variable = 0x34,
    Volatile = 0x35,
    Restrict = 0x37,
    RvalueReference = 0x42,
};

enum class Attribute : std::uint64_t {
    Location = 0x02,
    Name = 0x03,
    ByteSize = 0x0b,
    BitOffset = 0x0c,
    BitSize = 0x0d,
    Start = 0x11,
    End = 0x12,
    Constant = 0x1c,
    UpperBound = 0x2f,
    Origin = 0x31,
    AddressClass = 0x33,
    Count = 0x37,
    MemberOffset = 0x38,
    Line = 0x3b,
    Encoding = 0x3e,
    Specification = 0x47,
    Type = 0x49,
    CallLine = 0x59,
    LinkageName = 0x2007,
};

/// A register, or an offset from a symbol. A member's has only the offset.
struct Location {
    std::string registerName;
    std::string symbol;
    std::uint64_t offset = 0;
    std::string expression; ///< The bytes of a place of any other kind in a location list, such as a constant.

    bool operator==(const Location&) const = default;
};

/// Begins the name of a label whose address a cubin does not give.
constexpr std::string_view lostLabelPrefix = "lost ";

struct LocationRange {
    std::string start; ///< Labels.
    std::string end;
    std::optional<Location> location;
};

struct Entry {
    struct Value {
        std::uint64_t number = 0; ///< Also the entry that is referred to.
        std::string text;         ///< Also a label.
        std::optional<Location> location;
        std::vector<LocationRange> ranges;
    };

    Tag tag{};
    std::map<Attribute, Value> values;
    std::vector<const Entry*> children;
    const Entry* parent = nullptr;
};

class Dwarf {
public:
    /// Empty for PTX that was built without -G.
    static Result<Dwarf> read(const Ptx& ptx);
    /// In a cubin, each address stands as a label whose name is that address in hexadecimal.
    static Result<Dwarf> read(const binary::Elf& cubin);
    Dwarf(Dwarf&&) = default;

    /// By their offsets.
    const std::map<std::uint64_t, Entry>& entries() const { return m_entries; }
    /// Also looks in the entry that this one is an instance or the definition of.
    const Entry::Value* find(const Entry& entry, Attribute attribute) const;
    std::optional<std::uint64_t> number(const Entry& entry, Attribute attribute) const;
    std::string_view text(const Entry& entry, Attribute attribute) const;
    const Entry* follow(const Entry& entry, Attribute attribute) const;

private:
    struct Sections;

    Dwarf() = default;
    static Result<Dwarf> read(const Sections& sections);
    bool readUnit(binary::Cursor& section, const Sections& sections);

    std::map<std::uint64_t, Entry> m_entries;
};

} // namespace warpglass::probes
