#include "probes/Stopping.h"

namespace warpglass::probes {
namespace {

using enum Assembly::Width;

void recordHit(Assembly& code, ProbeId probe, const std::string& lanes, const HitDetails& details) {
    const auto earlier = code.compute(Word, "atom.global.add.u32", {at(hitCountSymbol), "1"});
    const auto slot = code.compute(Word, "and.b32", {earlier, concat(hitsInRing - 1)});
    const auto ring = code.compute(Long, "mov.u64", {std::string(hitsSymbol)});
    const auto record = code.compute(Long, "mad.wide.u32", {slot, concat(sizeof(Hit)), ring});
    const auto put = [&](std::size_t offset, const std::string& word) {
        code.emit("st.global.u32", {at(record, offset), word});
    };
    put(offsetof(Hit, probe), concat(static_cast<std::uint32_t>(probe)));
    put(offsetof(Hit, lanes), lanes);
    for (auto [offset, special] : {std::pair(offsetof(Hit, block), "%ctaid"), {offsetof(Hit, thread), "%tid"}}) {
        for (const auto& axis : readAxes(code, special)) {
            put(offset, axis);
            offset += sizeof(std::uint32_t);
        }
    }
    code.emit("st.global.u64", {at(record, offsetof(Hit, grid)), code.compute(Long, "mov.u64", {"%gridid"})});
    if (details)
        details(record);
    code.emit("membar.gl", {});
    put(offsetof(Hit, number), code.compute(Word, "add.u32", {earlier, "1"}));
    code.emit("membar.gl", {});
}

} // namespace

std::array<std::string, 3> readAxes(Assembly& code, std::string_view special) {
    const auto read = [&](const char* axis) { return code.compute(Word, "mov.u32", {concat(special, axis)}); };
    return {read(".x"), read(".y"), read(".z")};
}

std::string flattened(Assembly& code, std::string_view index, std::string_view extent) {
    const auto [x, y, z] = readAxes(code, index);
    const auto sizes = readAxes(code, extent);
    // Neither y nor z goes beyond 16 bits.
    const auto row = code.compute(Word, "mad.lo.u32", {z, sizes[1], y});
    return code.compute(Long, "mad.wide.u32", {row, sizes[0], code.compute(Long, "cvt.u64.u32", {x})});
}

void emitStop(Assembly& code, ProbeId probe, const std::string& matches, const HitDetails& details) {
    const std::string recorded = "$wg_recorded";
    const auto active = code.compute(Word, "activemask.b32", {});
    const auto lanes = code.compute(Word, "vote.sync.ballot.b32", {matches, active});
    code.emit("bra.uni", {std::string(probeEnd)}, code.compute(Predicate, "setp.eq.u32", {lanes, "0"}));
    const auto firstLane = code.compute(Word, "and.b32", {lanes, code.compute(Word, "neg.s32", {lanes})});
    const auto ownLane = code.compute(Word, "mov.u32", {"%lanemask_eq"});
    code.emit("bra", {recorded}, code.compute(Predicate, "setp.ne.u32", {firstLane, ownLane}));
    recordHit(code, probe, lanes, details);
    code.label(recorded);
    code.emit("bar.warp.sync", {active});
    code.emit("brkpt", {});
    code.label(probeEnd);
}

std::string hitVariables() {
    return concat(".weak .global .align 4 .u32 ", hitCountSymbol, ";\n.weak .global .align 32 .b8 ", hitsSymbol, "[",
                  hitsInRing * sizeof(Hit), "];\n");
}

} // namespace warpglass::probes
