#include "check/NanChecks.h"

#include "check/FloatTypes.h"
#include "check/NanCode.h"
#include "probes/Stopping.h"

#include <algorithm>

namespace warpglass::check {
namespace {

using inject::Note;
using probes::Statement;
using enum probes::Assembly::Width;

std::string emitGuarded(Code& code, const std::string& predicate, const Statement& instruction) {
    const auto runs = emitRuns(code, instruction);
    return runs.empty() ? predicate : code.compute(Predicate, "and.pred", {predicate, runs});
}

class NanChecker {
public:
    NanChecker(const probes::Function& function, SiteList& sites)
        : m_function(function), m_sites(sites), m_registers(function), m_fp8(fp8RegistersOf(function)),
          m_typesRead(floatTypesRead(function)),
          m_hasHalves(
              std::ranges::any_of(function.body, [](const Statement& each) { return contains(each.name, "f16"); })) {}

    /// Returns the code that takes the instruction's place, or an empty text.
    std::string replacementOf(const Statement& instruction) {
        const auto type = floatTypeOf(instruction);
        const auto operation = instruction.operation();
        if (!type.empty() && isArithmetic(instruction))
            return checkedOperation(instruction, type);
        if (operation == "cvt" && contains(instruction.name, "f16x2.e"))
            return checkedResults(instruction, instruction, contains(instruction.name, "bf16") ? "bf16" : "f16");
        if (operation == "mma" || instruction.name.starts_with("wmma.mma"))
            return checkedProduct(instruction);
        if (operation == "wgmma")
            return checkedAsynchronousProduct(instruction);
        const auto access = operation == "wmma" ? accessOfTile(instruction) : record::accessOf(instruction);
        if (access && !access->isOnStack() && isAnyOf(access->stateSpace, {"", "global"}) && access->elementSize <= 8)
            return checkedAccess(instruction, *access, type);
        return {};
    }

private:
    unsigned bitsOf(std::string_view operand, const Statement& instruction) const {
        const auto found = m_registers.find(operand, instruction);
        return found && found->bits >= 16 ? found->bits : 0;
    }

    std::string checkedOperation(const Statement& instruction, std::string_view type) {
        const auto& operands = instruction.operands;
        const auto bits = bitsOf(operands.front(), instruction);
        const auto isReadable = [&](std::string_view each) {
            return bitsOf(each, instruction) == bits || isFloatLiteral(each);
        };
        if (bits == 0 || operands.size() > 4 || !std::ranges::all_of(operands, isReadable))
            return {};
        Code code;
        std::array<std::string, 4> values{"0", "0", "0", "0"};
        for (std::size_t index = 1; index < operands.size(); ++index)
            values.at(index) = emitBits(code, operands[index], bits);
        code.verbatim(instruction.text);
        values[0] = emitBits(code, operands[0], bits);
        code.emit("bra", {std::string(probes::probeEnd)},
                  "!" + emitGuarded(code, emitIsNan(code, values[0], type), instruction));
        auto kind = operandFor(Note::Kind::NanMade);
        for (std::size_t index = 1; index < operands.size(); ++index)
            kind = code.compute(Word, "selp.b32",
                                {operandFor(Note::Kind::NanSpread), kind, emitIsNan(code, values.at(index), type)});
        emitNote(code, kind, m_sites.add(m_function, instruction, {.size = bits / 8}), values);
        return code.asBlock();
    }

    /// Emits the test of all the registers of an operand. `bits` gets those of one that has a NaN.
    std::string emitHoldsNan(Code& code, const Statement& instruction, std::size_t operand, std::string_view type,
                             const std::string& bits = {}) const {
        auto holdsNan = code.compute(Predicate, "mov.pred", {"0"});
        for (const auto element : probes::wordsOf(instruction.operands.at(operand))) {
            if (const auto width = bitsOf(element, instruction); width > 0) {
                const auto value = emitBits(code, element, width);
                const auto isNan = emitIsNan(code, value, type);
                holdsNan = code.compute(Predicate, "or.pred", {holdsNan, isNan});
                if (!bits.empty())
                    code.emit("selp.b64", {bits, value, bits, isNan});
            }
        }
        return holdsNan;
    }

    /// Returns `instruction`, followed by a note of any NaN among the results of `source`.
    std::string checkedResults(const Statement& instruction, const Statement& source, std::string_view type,
                               Code code = {}, const std::string& kind = operandFor(Note::Kind::NanSpread)) {
        code.verbatim(instruction.text);
        const auto bits = code.compute(Long, "mov.b64", {"0"});
        const auto holdsNan = emitGuarded(code, emitHoldsNan(code, source, 0, type, bits), instruction);
        emitNote(code, kind, m_sites.add(m_function, source, {}), {bits, "0", "0", "0"}, holdsNan);
        return code.asBlock();
    }

    /// The operands of a matrix product are spread over the whole warp.
    std::string checkedProduct(const Statement& instruction) {
        const auto types = matrixTypesOf(instruction);
        if (types.size() < 4 || !instruction.guard.empty())
            return {};
        Code code;
        auto hasNan = code.compute(Predicate, "mov.pred", {"0"});
        for (std::size_t operand = 1; operand < 4; ++operand)
            hasNan =
                code.compute(Predicate, "or.pred", {hasNan, emitHoldsNan(code, instruction, operand, types[operand])});
        const auto kind = code.compute(Word, "selp.b32",
                                       {operandFor(Note::Kind::NanSpread), operandFor(Note::Kind::NanMade),
                                        code.compute(Predicate, "vote.sync.any.pred", {hasNan, "-1"})});
        return checkedResults(instruction, instruction, types[0], std::move(code), kind);
    }

    /// Its operands lie in shared memory, so only its results are seen.
    std::string checkedAsynchronousProduct(const Statement& instruction) {
        if (instruction.name.starts_with("wgmma.mma_async") && !matrixTypesOf(instruction).empty())
            m_pendingProduct = &instruction;
        if (m_pendingProduct == nullptr || !instruction.name.starts_with("wgmma.wait_group") ||
            instruction.operands.at(0) != "0")
            return {};
        const auto results = probes::wordsOf(m_pendingProduct->operands.front());
        const bool areInScope = std::ranges::all_of(results, [&](auto name) { return bitsOf(name, instruction) > 0; });
        return areInScope ? checkedResults(instruction, *m_pendingProduct, matrixTypesOf(*m_pendingProduct).front())
                          : "";
    }

    /// Takes the load or the store of a tile as one of its first element.
    static std::optional<record::Access> accessOfTile(const Statement& instruction) {
        const bool isLoad = instruction.name.starts_with("wmma.load");
        if (floatTypeOf(instruction).empty() || contains(instruction.name, ".shared"))
            return std::nullopt;
        return record::accessOf({.name = isLoad ? "ld.b32" : "st.b32", .operands = instruction.operands});
    }

    /// The element has `size` bytes, and can hold several numbers. Their type is empty if it is unknown.
    std::string emitElementHasNan(Code& code, const std::string& bits, unsigned size, std::string_view type) const {
        if (type.empty())
            return emitLooksLikeNan(code, bits, size, m_hasHalves);
        auto inLowerHalf =
            emitIsNan(code, code.compute(Long, "and.b64", {bits, toHex(~std::uint64_t{0} >> (64 - 8 * size))}), type);
        if (size < 8 || type == "f64")
            return inLowerHalf;
        return code.compute(Predicate, "or.pred",
                            {inLowerHalf, emitIsNan(code, code.compute(Long, "shr.u64", {bits, "32"}), type)});
    }

    std::string checkedAccess(const Statement& instruction, const record::Access& access, std::string_view type) {
        const bool isLoad = access.kind == record::Access::Kind::Load;
        const bool adds = access.kind == record::Access::Kind::Update && !type.empty();
        const auto elements = adds ? std::vector{instruction.operands.back()} : access.elements;
        const bool holdsFp8 = std::ranges::any_of(elements, [this](auto each) { return m_fp8.contains(each); });
        if (bitsOf(access.base, instruction) != 64 || elements.empty() || (access.elementSize < 2 && !holdsFp8))
            return {};
        Code code;
        const auto address = code.addressOf(access, false);
        code.verbatim(instruction.text);
        auto isNan = code.compute(Predicate, "mov.pred", {"0"});
        for (const auto element : elements) {
            if (const auto bits = bitsOf(element, instruction); bits > 0) {
                const auto read = isLoad ? m_typesRead.find(element) : m_typesRead.end();
                const auto known = holdsFp8 ? "e4m3" : type.empty() && read != m_typesRead.end() ? read->second : type;
                const auto value = emitBits(code, element, bits);
                isNan = code.compute(Predicate, "or.pred",
                                     {isNan, emitElementHasNan(code, value, access.elementSize, known)});
            }
        }
        // Under -G, variables on the stack are reached by generic addresses too.
        const auto counts =
            code.compute(Predicate, "and.pred", {isNan, code.compute(Predicate, "isspacep.global", {address})});
        emitNote(code, operandFor(isLoad ? Note::Kind::NanLoaded : Note::Kind::NanStored),
                 m_sites.add(m_function, instruction, {.size = access.size, .writes = !isLoad}),
                 {address, "0", "0", "0"}, emitGuarded(code, counts, instruction));
        return code.asBlock();
    }

    const probes::Function& m_function;
    SiteList& m_sites;
    record::Registers m_registers;
    std::set<std::string_view> m_fp8;
    std::map<std::string_view, std::string_view> m_typesRead;
    const Statement* m_pendingProduct = nullptr; ///< The latest `wgmma`, whose results come with the next wait.
    bool m_hasHalves;
};

} // namespace

std::vector<record::Insertion> nanChecks(const probes::Ptx& ptx, const probes::Function& function, SiteList& sites) {
    NanChecker checker(function, sites);
    std::vector<record::Insertion> insertions;
    for (const auto& statement : function.body) {
        if (auto code = statement.isInstruction() ? checker.replacementOf(statement) : ""; !code.empty())
            insertions.push_back({ptx.offsetOf(statement.text), std::move(code), statement.text.size()});
    }
    return insertions;
}

} // namespace warpglass::check
