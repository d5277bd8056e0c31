#include "probes/ProbeCode.h"

#include "core/Expression.h"
#include "probes/Compiler.h"
#include "probes/Stopping.h"

namespace warpglass::probes {
namespace {

using enum Assembly::Width;

Literals literalsIn(std::span<const Syntax> expressions) {
    Literals literals;
    for (const auto& expression : expressions) {
        literals.values.insert(literals.values.end(), expression.constants.begin(), expression.constants.end());
        literals.shape += expression.shape;
    }
    return literals;
}

class Writer {
public:
    Writer(const Probe& probe, Scope& scope)
        : m_probe(probe), m_scope(scope), m_constants{controlSymbol(probe.id), constantsOffset} {}

    Result<ProbeCode> write(std::span<const Syntax> expressions) {
        const auto isOn = setting(Word, offsetof(Settings, isOn));
        m_code.emit("bra.uni", {std::string(probeEnd)}, m_code.compute(Predicate, "setp.eq.u32", {isOn, "0"}));
        requireCoordinates();
        if (!trim(m_probe.condition).empty()) {
            WG_TRY(value, valueOf(expressions.front()));
            m_matches = m_code.compute(Predicate, "and.pred", {m_matches, truthOf(m_code, value)});
            expressions = expressions.subspan(1);
        }
        ProbeCode result;
        if (m_probe.capture) {
            const auto slot = takeSlot();
            for (const auto& expression : expressions) {
                WG_TRY(value, valueOf(expression));
                const auto cell = element(columnSymbol(m_probe.id, result.columns.size()), slot, value.type.size);
                m_code.emit("st.global" + memorySuffix(value.type), {cell, value.name}, m_matches);
                result.columns.push_back({value.type.kind, value.type.size});
            }
            m_code.label(probeEnd);
        } else {
            emitStop(m_code, m_probe.id, m_matches);
        }
        result.text = m_code.text();
        return result;
    }

private:
    std::string setting(Assembly::Width width, std::uint64_t offset) {
        return m_code.compute(width, width == Long ? "ld.volatile.global.u64" : "ld.volatile.global.u32",
                              {at(m_constants.symbol, settingsOffset + offset)});
    }

    void require(std::string_view test, std::string_view type, const std::string& left, const std::string& right) {
        m_matches = m_matches.empty()
                        ? m_code.compute(Predicate, concat("setp.", test, type), {left, right})
                        : m_code.compute(Predicate, concat("setp.", test, ".and", type), {left, right, m_matches});
    }

    void requireCoordinates() {
        auto offset = offsetof(Settings, threads);
        for (const auto* special : {"%ctaid", "%tid"}) {
            for (const auto& axis : readAxes(m_code, special)) {
                require("ge", ".u32", axis, setting(Word, offset + offsetof(Range, first)));
                require("le", ".u32", axis, setting(Word, offset + offsetof(Range, last)));
                offset += sizeof(Range);
            }
        }
    }

    Result<Value> valueOf(const Syntax& expression) {
        auto value = compile(m_code, m_scope, expression.root, m_constants, m_matches);
        m_constants.offset += sizeof(std::uint64_t) * expression.constants.size();
        return value;
    }

    std::string element(const std::string& symbol, const std::string& slot, std::uint64_t size) {
        return at(m_code.compute(Long, "mad.lo.u64", {slot, concat(size), m_code.compute(Long, "mov.u64", {symbol})}));
    }

    /// Counts the thread's pass, and leaves it matching only if that is the one to capture.
    std::string takeSlot() {
        const auto block = flattened(m_code, "%ctaid", "%nctaid");
        const auto firstBlock = setting(Long, offsetof(Settings, firstBlock));
        const auto [x, y, z] = readAxes(m_code, "%ntid");
        const auto perBlock = m_code.compute(Long, "mul.wide.u32", {m_code.compute(Word, "mul.lo.u32", {x, y}), z});
        const auto slot = m_code.compute(
            Long, "mad.lo.u64",
            {m_code.compute(Long, "sub.s64", {block, firstBlock}), perBlock, flattened(m_code, "%tid", "%ntid")});
        require("ge", ".u64", block, firstBlock);
        require("lt", ".u64", slot, concat(m_probe.capture->threads));

        const bool isWide = m_probe.capture->countsBeyond255;
        const std::string type = isWide ? ".u32" : ".u8";
        const auto counter = element(passesSymbol(m_probe.id), slot, isWide ? 4 : 1);
        const auto wanted = setting(Word, offsetof(Settings, pass));
        const auto earlier = m_code.compute(Word, "mov.b32", {"0"});
        const auto isCounted = m_code.compute(Predicate, "setp.ne.and.u32", {wanted, "0", m_matches});
        m_code.emit("ld.global" + type, {earlier, counter}, isCounted);
        const auto goal = m_code.compute(Word, "max.u32", {wanted, "1"});
        require("lt", ".u32", earlier, goal);
        const auto pass = m_code.compute(Word, "add.u32", {earlier, "1"});
        m_code.emit("st.global" + type, {counter, pass}, m_matches);
        require("eq", ".u32", pass, goal);
        return slot;
    }

    const Probe& m_probe;
    Scope& m_scope;
    Constants m_constants;
    Assembly m_code;
    std::string m_matches;
};

} // namespace

Result<std::vector<Syntax>> expressionsOf(const Probe& probe) {
    WG_TRY(condition, expandCoordinateMacros(probe.condition));
    auto texts = probe.capture ? probe.capture->expressions : std::vector<std::string>();
    if (!trim(condition).empty())
        texts.insert(texts.begin(), condition);
    std::vector<Syntax> expressions;
    for (const auto& text : texts) {
        WG_TRY(syntax, parseExpression(text));
        expressions.push_back(std::move(syntax));
    }
    return expressions;
}

Result<Literals> literalsOf(const Probe& probe) {
    WG_TRY(expressions, expressionsOf(probe));
    return literalsIn(expressions);
}

Result<ProbeCode> probeCode(const Probe& probe, std::span<const Syntax> expressions, Scope& scope) {
    return Writer(probe, scope).write(expressions);
}

// All of the variables are weak, so that the files of an -rdc program share one of each.
std::string controlVariable(ProbeId probe, std::uint64_t size) {
    std::vector<std::string> marker;
    for (const char byte : markerOf(probe))
        marker.push_back(concat(static_cast<unsigned char>(byte)));
    return concat(".weak .global .align 16 .b8 ", controlSymbol(probe), "[", size, "] = {", join(marker, ", "), "};\n");
}

Result<std::string> probeVariables(const Probe& probe, std::span<const Syntax> expressions,
                                   const std::vector<Type>& columns) {
    const auto literals = literalsIn(expressions);
    auto text = controlVariable(probe.id, constantsOffset + sizeof(std::uint64_t) * literals.values.size());
    if (!probe.capture)
        return text;
    constexpr std::uint64_t mostThreads = std::uint64_t{1} << 40U;
    if (probe.capture->threads == 0 || probe.capture->threads > mostThreads)
        return badInput(concat("A capture cannot have ", probe.capture->threads, " threads."));
    const auto declare = [&](const std::string& symbol, std::uint64_t size) {
        text += concat(".weak .global .align 8 .b8 ", symbol, "[", size * probe.capture->threads, "];\n");
    };
    declare(passesSymbol(probe.id), probe.capture->countsBeyond255 ? 4 : 1);
    for (std::size_t index = 0; index < columns.size(); ++index)
        declare(columnSymbol(probe.id, index), columns[index].size);
    return text;
}

} // namespace warpglass::probes
