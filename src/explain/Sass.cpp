#include "explain/Sass.h"

#include "base/Text.h"

#include <algorithm>
#include <functional>
#include <map>

namespace warpglass::explain {
namespace {

bool isNumbered(std::string_view operand, std::string_view stem) {
    if (operand.starts_with('U'))
        operand.remove_prefix(1);
    return operand.starts_with(stem) && parseNumber<unsigned>(operand.substr(stem.size()));
}

bool accessesMemory(std::string_view opcode) {
    return isAnyOf(opcode, {"LD", "LDG", "LDS", "LDL", "LDSM", "ST", "STG", "STS", "STL", "ATOM", "ATOMG", "ATOMS",
                            "RED", "REDG", "LDGSTS"});
}

Sass parseOne(const Instruction& instruction) {
    Sass sass{instruction.address};
    auto rest = trim(std::string_view(instruction.text).substr(0, instruction.text.find(';')));
    const auto takeWord = [&rest] {
        const auto word = rest.substr(0, rest.find(' '));
        rest = trim(rest.substr(word.size()));
        return word;
    };
    if (rest.starts_with('@'))
        sass.guard = takeWord().substr(1);
    for (const auto part : split(takeWord(), '.'))
        (sass.opcode.empty() ? sass.opcode : sass.modifiers.emplace_back()) = part;
    if (const auto open = rest.rfind('['); open != std::string_view::npos && accessesMemory(sass.opcode)) {
        sass.memory = replaceAll(std::string(between(rest.substr(open), "[", "]").value_or("")), " ", "");
        // cuda-gdb 13.2 leaves out the comma in "LDS R9[R6]".
        rest = rest.substr(0, rest.find('['));
    }
    for (const auto operand : split(rest, ','))
        sass.operands.push_back(replaceAll(std::string(trim(operand)), ".reuse", ""));
    return sass;
}

bool isBarrier(const Sass& sass) {
    return sass.opcode == "BAR" && !sass.has("ARV");
}

bool isTarget(const Listing& listing, std::uint64_t address) {
    return std::ranges::any_of(listing, [&](const Sass& each) { return each.mayLeave() && each.target() == address; });
}

std::optional<WarpSync::Kind> warpOperationOf(const Sass& sass) {
    using enum WarpSync::Kind;
    static const std::map<std::string, WarpSync::Kind> kinds{{"SHFL", Shuffle}, {"VOTE", Vote},    {"VOTEU", Vote},
                                                             {"MATCH", Match},  {"REDUX", Reduce}, {"CREDUX", Reduce}};
    const auto found = kinds.find(sass.opcode);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

/// Returns the instruction for which a WARPSYNC converges the lanes. The compiler may put others between the two.
const Sass* operationAfterWarpSync(const Listing& listing, std::size_t warpSync) {
    for (const auto& each : std::span(listing).subspan(warpSync + 1)) {
        if (isBarrier(each) || warpOperationOf(each))
            return &each;
        if (each.mayLeave() || each.opcode == "ENDCOLLECTIVE" || each.opcode == "WARPSYNC")
            break;
    }
    return nullptr;
}

std::string maskOperandOf(const Sass& warpSync) {
    return warpSync.has("ALL") || warpSync.operands.empty() ? "0xffffffff" : warpSync.operands.front();
}

/// The barrier that a whole warp is about to enter, if the instruction is a WARPSYNC for that.
const Sass* barrierAfterWarpSync(const Listing& listing, std::size_t at) {
    const bool gathersAll = listing[at].opcode == "WARPSYNC" && maskOperandOf(listing[at]) == "0xffffffff";
    const auto* purpose = gathersAll ? operationAfterWarpSync(listing, at) : nullptr;
    return purpose != nullptr && isBarrier(*purpose) ? purpose : nullptr;
}

bool isInLoopWithout(const Listing& listing, std::uint64_t pc, const std::function<bool(const Sass&)>& isExcluded) {
    return std::ranges::any_of(listing, [&](const Sass& branch) {
        const auto top = branch.target();
        const auto isExcludedInside = [&](const Sass& each) {
            return *top <= each.address && each.address <= branch.address && isExcluded(each);
        };
        return top && *top <= pc && pc <= branch.address && std::ranges::none_of(listing, isExcludedInside);
    });
}

} // namespace

bool isRegister(std::string_view operand) {
    return isNumbered(operand, "R");
}

bool isPredicate(std::string_view operand) {
    return isNumbered(operand, "P") || operand == "PT" || operand == "UPT";
}

std::optional<std::uint64_t> immediateOf(std::string_view operand) {
    const bool isNegative = operand.starts_with('-');
    const auto digits = operand.substr(isNegative ? 1 : 0);
    const auto number = digits.starts_with("0x") ? parseHex(digits) : std::nullopt;
    return number && isNegative ? 0 - *number : number;
}

bool Sass::has(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::optional<std::uint64_t> Sass::target() const {
    return opcode == "BRA" && !operands.empty() ? parseHex(operands.back()) : std::nullopt;
}

bool Sass::mayLeave() const {
    return isAnyOf(opcode, {"BRA", "BRX", "JMP", "JMX", "CALL", "RET", "EXIT"}) &&
           target() != address + instructionSize;
}

std::vector<std::string> Sass::written() const {
    if (opcode == "MOV" && operands.size() == 2 && operands[0] == operands[1])
        return {};
    if (opcode == "R2P")
        return {"P0", "P1", "P2", "P3", "P4", "P5", "P6"};
    const auto mentions = [this](std::string_view part) {
        return std::ranges::any_of(modifiers, [&](const auto& each) { return contains(each, part); });
    };
    const bool isPair = (mentions("64") && !opcode.ends_with("SHF")) || has("WIDE") || opcode.starts_with('D') ||
                        isAnyOf(opcode, {"CS2R", "LEPC"});

    const unsigned width = contains(opcode, "MMA") || opcode.starts_with('T')  ? 8
                           : mentions("128") || has("256") || opcode == "LDSM" ? 4
                           : isPair                                            ? 2
                                                                               : 1;
    const bool writesOnlyPredicates = contains(opcode, "SETP") || opcode == "PLOP3";
    std::vector<std::string> names;
    int results = has("256") ? 2 : 1; // A load of 256 bits names two groups of four registers.
    for (const auto& operand : operands) {
        if (isPredicate(operand)) {
            names.push_back(operand);
        } else if (results-- > 0 && !writesOnlyPredicates) {
            for (unsigned index = 0; index < width && isRegister(operand); ++index)
                names.push_back(registerAfter(operand, index));
        } else {
            break;
        }
    }
    return names;
}

Listing parseSass(std::span<const Instruction> function) {
    Listing listing;
    std::ranges::transform(function, std::back_inserter(listing), parseOne);
    return listing;
}

std::optional<std::size_t> indexOf(const Listing& listing, std::uint64_t address) {
    const auto found = std::ranges::lower_bound(listing, address, {}, &Sass::address);
    return found != listing.end() && found->address == address ? std::optional<std::size_t>(found - listing.begin())
                                                               : std::nullopt;
}

std::string registerAfter(std::string_view name, unsigned distance) {
    const auto digits = name.find_first_of("0123456789");
    const auto number = digits == std::string_view::npos ? std::nullopt : parseNumber<unsigned>(name.substr(digits));
    return number ? concat(name.substr(0, digits), *number + distance) : std::string(name);
}

std::optional<std::uint64_t> barrierHolding(const Listing& listing, std::uint64_t pc) {
    const auto here = indexOf(listing, pc);
    if (!here)
        return std::nullopt;
    // Lanes wait for the rest of their own warp before they go to the barrier.
    if (const auto* barrier = barrierAfterWarpSync(listing, *here))
        return barrier->address;
    for (auto at = *here; at < listing.size(); ++at) {
        const auto& each = listing[at];
        if (isBarrier(each))
            return each.address;
        if (each.mayLeave() || !isAnyOf(each.opcode, {"WARPSYNC", "BSYNC", "BRA", "NOP"}))
            break;
    }
    for (auto at = *here; at > 0; --at) {
        const auto& before = listing[at - 1];
        if (isBarrier(before))
            return before.address;
        if (before.memory || before.mayLeave() || isTarget(listing, listing[at].address))
            break;
    }
    return std::nullopt;
}

bool isInSpinLoop(const Listing& listing, std::uint64_t pc) {
    return isInLoopWithout(listing, pc, isBarrier);
}

std::optional<WarpSync> warpSyncAt(const Listing& listing, std::uint64_t pc) {
    const auto here = indexOf(listing, pc);
    if (!here || listing[*here].opcode != "WARPSYNC" || barrierAfterWarpSync(listing, *here) != nullptr)
        return std::nullopt;
    const auto* purpose = operationAfterWarpSync(listing, *here);
    const auto operation = purpose != nullptr ? warpOperationOf(*purpose) : std::nullopt;
    return WarpSync{operation.value_or(WarpSync::Kind::SyncWarp), maskOperandOf(listing[*here]),
                    listing[*here].has("COLLECTIVE")};
}

bool isInLoopApartFromWarp(const Listing& listing, std::uint64_t pc, std::span<const std::uint64_t> calls) {
    // In optimised code, BRA.DIV and BRA.CONV lead to a WARPSYNC that lies outside the loop.
    return isInLoopWithout(listing, pc, [&](const Sass& each) {
        return isBarrier(each) || each.opcode == "WARPSYNC" ||
               (each.opcode == "BRA" && (each.has("DIV") || each.has("CONV"))) ||
               std::ranges::count(calls, each.address) > 0;
    });
}

} // namespace warpglass::explain
