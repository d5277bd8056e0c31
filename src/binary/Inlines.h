#pragma once

#include "binary/Instructions.h"
#include "binary/LineTable.h"
#include "model/Fault.h"

namespace warpglass::binary {

/// Finds the calls that were inlined in an optimised cubin. The cubin must outlive this object.
class Inlines {
public:
    explicit Inlines(const Elf& cubin) : m_table(cubin) {}

    /// Returns an instruction's line, then each call that it was inlined into. `start` is its function's load address.
    std::vector<SourcePlace> chainAt(const CodeOffset& codeOffset, std::uint64_t start) const;

private:
    CubinLines m_table;
};

} // namespace warpglass::binary
