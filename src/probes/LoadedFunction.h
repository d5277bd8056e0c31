#pragma once

#include "binary/LineTable.h"
#include "binary/RegisterMap.h"
#include "probes/Sites.h"

namespace warpglass::probes {

/// The debug sections of a cubin that are read once for all of its functions. The cubin must outlive it.
struct CubinTables {
    explicit CubinTables(const binary::Elf& elf);

    const binary::Elf& cubin;
    binary::LineTable sourceLines;
    binary::RowsByFunction sourceRows;
    binary::LineTable ptxLines;
    binary::RowsByFunction ptxRows;
    binary::RegisterMap registers;
};

/// One function of a loaded module, put back into the form in which probes see a function.
///
/// A cubin built with -G keeps its PTX without the `.loc` lines and the debug information. The line tables give each
/// statement its source line again, and each address in the cubin's debug information becomes a name for the label that
/// it was made from.
class LoadedFunction {
public:
    /// `entry` is the function's in the cubin's debug information, which must outlive the result.
    static std::unique_ptr<LoadedFunction> read(const CubinTables& tables, const Entry& entry, std::string_view symbol);

    const Ptx& ptx() const { return m_ptx; }
    /// The address that the debug information gives for the function's first instruction.
    std::uint64_t start() const { return m_start; }

    /// The site of the statement that begins at an instruction. Within a statement, also that of the next one.
    /// Empty when the cubin does not have the function's PTX.
    std::vector<Site> sitesAt(std::uint64_t offset) const;
    /// Whether all of a location list can be followed. The function must have sites.
    bool hasLabelsOf(const Entry::Value& recorded) const;

    /// Where the machine has a PTX register at an instruction, lowest bits first. Empty when any part of it is gone.
    std::vector<binary::RegisterStay> partsAt(std::string_view name, std::uint64_t offset) const;
    /// The register map follows the order of the code, so it can name a machine register that was reused on the way.
    /// This tells whether the machine has kept a PTX register on every path from its last write to a site.
    bool wasKeptUntil(std::string_view name, const Site& site) const;
    bool hasRegisterMap() const { return !m_stays.empty(); }

private:
    void readCode(const CubinTables& tables, std::string_view symbol);
    void markSourceLines(const CubinTables& tables, std::string_view symbol);
    void nameLabels(const Entry& entry);
    void nameLabel(const std::string& address, std::string_view registerName);
    void findLostLabel(const std::string& name, std::string_view registerName, std::size_t from);

    Ptx m_ptx; ///< Holds this function alone.
    std::shared_ptr<const Flow> m_flow;
    std::uint64_t m_start = 0;
    std::map<std::uint64_t, std::size_t> m_statements; ///< By the offset at which their instructions begin.
    std::map<std::size_t, std::uint64_t> m_offsets;    ///< The reverse.
    binary::RegisterStays m_stays;
    bool m_tellsHalves = false;
};

} // namespace warpglass::probes
