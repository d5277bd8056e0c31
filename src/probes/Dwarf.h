#pragma once

#include "binary/Cursor.h"
#include "binary/Elf.h"
#include "probes/Ptx.h"

#include <functional>

/// Reads the DWARF that a -G build keeps as text in its PTX. That has labels and symbols in place of addresses, so no
/// DWARF library can read it. The same reader handles the binary form that ptxas writes into a cubin.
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

/// A register, or an offset from a symbol. The location of a struct's member has only the offset.
struct Location {
    std::string registerName;
    std::string symbol;
    std::uint64_t offset = 0;
    std::string expression; ///< The raw bytes of any other kind of entry in a location list, such as a constant.

    bool operator==(const Location&) const = default;
};

/// The prefix of the names made up for labels whose addresses a cubin does not record.
constexpr std::string_view lostLabelPrefix = "lost ";

struct LocationRange {
    std::string start; ///< `start` and `end` are names of labels.
    std::string end;
    std::optional<Location> location;
};

struct Entry {
    struct Value {
        std::uint64_t number = 0; ///< For a reference, the offset of the entry that it refers to.
        std::string text;         ///< For an address, the name of its label.
        std::optional<Location> location;
        std::vector<LocationRange> ranges;
    };

    Tag tag{};
    std::map<Attribute, Value> values;
    std::vector<const Entry*> children;
    const Entry* parent = nullptr;

    bool isValue() const { return tag == Tag::Variable || tag == Tag::Parameter || tag == Tag::TemplateValue; }
    bool isNestedScope() const { return tag == Tag::Block || tag == Tag::Inlined; }
};

using EntryTest = std::function<bool(const Entry&)>;

/// Returns a function, followed by the blocks and inlined calls in it that contain some place, outermost first.
std::vector<const Entry*> nestedScopes(const Entry& function, const EntryTest& containsPlace);

class Dwarf {
public:
    /// The result has no entries for PTX that was built without -G.
    static Result<Dwarf> read(const Ptx& ptx);
    /// Each address in a cubin becomes a label whose name is that address in hexadecimal.
    static Result<Dwarf> read(const binary::Elf& cubin);
    Dwarf(Dwarf&&) = default;

    /// The keys are the entries' offsets in `.debug_info`.
    const std::map<std::uint64_t, Entry>& entries() const { return m_entries; }
    /// Looks for an attribute in the entry, and then in its abstract origin or its specification.
    const Entry::Value* find(const Entry& entry, Attribute attribute) const;
    std::optional<std::uint64_t> number(const Entry& entry, Attribute attribute) const;
    std::string_view text(const Entry& entry, Attribute attribute) const;
    const Entry* follow(const Entry& entry, Attribute attribute) const;
    /// Returns the PTX state space of a variable in memory, such as "local" or "param". It is empty for any other.
    std::string_view stateSpaceOf(const Entry& variable) const;
    /// Finds the innermost match in `scopes`, which begin with the outermost. It skips the first `hidden` matches.
    const Entry* findInScopes(const std::vector<const Entry*>& scopes, const EntryTest& matches,
                              std::size_t hidden = 0) const;

private:
    struct Sections;

    Dwarf() = default;
    static Result<Dwarf> read(const Sections& sections);
    bool readUnit(binary::Cursor& section, const Sections& sections);

    std::map<std::uint64_t, Entry> m_entries;
};

} // namespace warpglass::probes
