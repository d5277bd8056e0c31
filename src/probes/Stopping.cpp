#include "probes/Stopping.h"

namespace warpglass::probes {
namespace {

using enum Assembly::Width;

constexpr std::string_view retryPoint = "$wg_retry";

std::string signal(std::size_t offset) {
    return at(signalsSymbol, offset);
}

std::string readSignal(Assembly& code, std::size_t offset) {
    return code.compute(Word,
                        offset == offsetof(Signals, isStopping) ? "ld.volatile.global.u16" : "ld.volatile.global.u32",
                        {signal(offset)});
}

void raiseSignal(Assembly& code) {
    code.emit("st.volatile.global.u16", {signal(offsetof(Signals, isStopping)), "1"});
}

void recordHit(Assembly& code, ProbeId probe, const std::string& lanes, const HitDetails& details) {
    raiseSignal(code);
    const auto earlier = code.compute(Word, "atom.global.add.u32", {signal(offsetof(Signals, hits)), "1"});
    const auto slot = code.compute(Word, "and.b32", {earlier, concat(hitsInRing - 1)});
    const auto ring = code.compute(Long, "mov.u64", {std::string(hitsSymbol)});
    const auto record = code.compute(Long, "mad.wide.u32", {slot, concat(sizeof(Hit)), ring});
    const auto put = [&](std::size_t offset, const std::string& word) {
        code.emit("st.global.u32", {at(record, offset), word});
    };
    put(offsetof(Hit, probe), concat(static_cast<std::uint32_t>(probe)));
    put(offsetof(Hit, lanes), lanes);
    storeAxes(code, "%ctaid", record, offsetof(Hit, block));
    storeAxes(code, "%tid", record, offsetof(Hit, thread));
    code.emit("st.global.u64", {at(record, offsetof(Hit, grid)), code.compute(Long, "mov.u64", {"%gridid"})});
    if (details)
        details(record);
    code.emit("membar.gl", {});
    put(offsetof(Hit, number), code.compute(Word, "add.u32", {earlier, "1"}));
    // The signal is raised again, as the debugger may have cleared it at another warp's halt.
    raiseSignal(code);
    code.emit("membar.gl", {});
}

struct Vote {
    std::string active;
    std::string lanes;
};

Vote voteOn(Assembly& code, const std::string& matches) {
    const auto active = code.compute(Word, "activemask.b32", {});
    return {active, code.compute(Word, "vote.sync.ballot.b32", {matches, active})};
}

/// No branch follows the `brkpt`, as each one slows the first step in cuda-gdb.
void stopAndEnd(Assembly& code, ProbeId probe, const Vote& vote, const HitDetails& details) {
    const std::string recorded = "$wg_recorded";
    const auto firstLane = code.compute(Word, "and.b32", {vote.lanes, code.compute(Word, "neg.s32", {vote.lanes})});
    const auto ownLane = code.compute(Word, "mov.u32", {"%lanemask_eq"});
    code.emit("bra", {recorded}, code.compute(Predicate, "setp.ne.u32", {firstLane, ownLane}));
    recordHit(code, probe, vote.lanes, details);
    code.label(recorded);
    code.emit("bar.warp.sync", {vote.active});
    code.emit("brkpt", {});
    // A warp stops at the instruction after the `brkpt`. Without this load, that could belong to the next line.
    readSignal(code, offsetof(Signals, hits));
    code.label(probeEnd);
}

} // namespace

std::array<std::string, 3> readAxes(Assembly& code, std::string_view special) {
    const auto read = [&](const char* axis) { return code.compute(Word, "mov.u32", {concat(special, axis)}); };
    return {read(".x"), read(".y"), read(".z")};
}

void storeAxes(Assembly& code, std::string_view special, std::string_view base, std::uint64_t offset,
               std::string_view guard) {
    for (const auto& axis : readAxes(code, special)) {
        code.emit("st.global.u32", {at(base, offset), axis}, guard);
        offset += sizeof(std::uint32_t);
    }
}

std::string flattened(Assembly& code, std::string_view index, std::string_view extent) {
    const auto [x, y, z] = readAxes(code, index);
    const auto sizes = readAxes(code, extent);
    // Neither y nor z exceeds 16 bits, so the row fits in 32.
    const auto row = code.compute(Word, "mad.lo.u32", {z, sizes[1], y});
    return code.compute(Long, "mad.wide.u32", {row, sizes[0], code.compute(Long, "cvt.u64.u32", {x})});
}

void emitStop(Assembly& code, ProbeId probe, const std::string& matches, const HitDetails& details) {
    const auto vote = voteOn(code, matches);
    code.emit("bra.uni", {std::string(probeEnd)}, code.compute(Predicate, "setp.eq.u32", {vote.lanes, "0"}));
    stopAndEnd(code, probe, vote, details);
}

std::string emitRetryPoint(Assembly& code) {
    code.label(retryPoint);
    return readSignal(code, offsetof(Signals, halts));
}

void emitStopOrWait(Assembly& code, ProbeId probe, const std::string& matches, const std::string& isNear,
                    const std::string& halts) {
    // Short waits end after a GPU's worth of threads, which bounds the cost of a condition that never holds.
    constexpr std::uint32_t mostWaits = 1U << 18U;
    constexpr std::uint32_t shortWait = 200'000; // ns
    constexpr std::uint32_t longWait = 20'000'000;
    const std::string matched = "$wg_matched";
    const std::string waiting = "$wg_waiting";
    const auto vote = voteOn(code, matches);
    code.emit("bra.uni", {matched}, code.compute(Predicate, "setp.ne.u32", {vote.lanes, "0"}));
    const auto waitsForBlock = code.compute(Predicate, "setp.lt.and.u32",
                                            {readSignal(code, offsetof(Signals, waits)), concat(mostWaits), isNear});
    code.emit("red.global.add.u32", {signal(offsetof(Signals, waits)), "1"}, waitsForBlock);
    const auto idleLimit = code.compute(Long, "selp.b64", {concat(shortWait), "0", waitsForBlock});
    const auto start = code.compute(Long, "mov.u64", {"%globaltimer"});
    code.label(waiting);
    // The time is read first, so that a halt at any point in the loop leads to another test.
    const auto waited = code.compute(Long, "sub.s64", {code.compute(Long, "mov.u64", {"%globaltimer"}), start});
    const auto isStopping =
        code.compute(Predicate, "setp.ne.u32", {readSignal(code, offsetof(Signals, isStopping)), "0"});
    code.emit("bra.uni", {std::string(retryPoint)},
              code.compute(Predicate, "setp.ne.u32", {readSignal(code, offsetof(Signals, halts)), halts}));
    const auto limit = code.compute(Long, "selp.b64", {concat(longWait), idleLimit, isStopping});
    code.emit("bra.uni", {waiting}, code.compute(Predicate, "setp.lt.u64", {waited, limit}));
    code.emit("bra.uni", {std::string(probeEnd)});
    code.label(matched);
    stopAndEnd(code, probe, vote, {});
}

std::string globalVariable(std::string_view symbol, std::uint64_t size, unsigned alignment,
                           std::string_view initializer) {
    return concat(".weak .global .align ", alignment, " .b8 ", symbol, "[", size, "]", initializer, ";\n");
}

} // namespace warpglass::probes
