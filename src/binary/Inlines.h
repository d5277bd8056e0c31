#pragma once

#include "binary/Instructions.h"
#include "binary/LineTable.h"
#include "model/Fault.h"

namespace warpglass::binary {

/// The calls that an optimised cubin has inlined. The cubin must outlive it.
class Inlines {
public:
    explicit Inlines(const Elf& cubin);

    /// An instruction's line, and then each line that it was inlined at. `start` is where its function was loaded.
    std::vector<SourcePlace> chainAt(const Spot& spot, std::uint64_t start) const;

private:
    LineTable m_table;
    RowsByFunction m_rowsByFunction;
};

} // namespace warpglass::binary
