#include "inspect/FaultInquiry.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "model/Expression.h"

#include <algorithm>

namespace warpglass::inspect {
namespace {

using engine::StopReader;
using explain::Access;
using explain::FaultEvidence;
using Reach = FaultEvidence::Reach;

/// Builds the fault's call chain. The warp has run on since the fault, so only the callers in `frames` still apply.
Result<std::vector<SourcePlace>> chainOf(StopReader& reader, std::optional<std::uint64_t> faulted,
                                         const std::vector<Frame>& frames) {
    std::vector<SourcePlace> chain;
    if (faulted) {
        WG_TRY(places, reader.code().placesAt(std::array{*faulted}));
        chain = places.front();
    }
    const bool hasInlines = chain.size() > 1;
    for (const auto& frame : frames) {
        const SourcePlace place{withoutParameters(frame.function), frame.file, frame.line};
        for (auto& each : chain) {
            if (!each.file.empty() && frame.file.ends_with("/" + each.file))
                each.file = frame.file;
        }
        if (frame.level == 0 && faulted && !hasInlines && (frames.size() > 1 || chain[0].function.empty()))
            chain[0].function = place.function;
        else if (frame.level > 0 ? !hasInlines || place != chain.back() : !faulted)
            chain.push_back(place);
    }
    return chain;
}

/// Finds a failed assert's call. Without -G it has no frame, and the warp stands after it, often on a later line.
std::optional<std::uint64_t> assertCall(const Halt& halt, const std::vector<Frame>& frames) {
    const bool isAfterCall = contains(halt.detail, "Assert") && !frames.empty() && !frames[0].file.empty();
    return isAfterCall ? std::optional(frames[0].address - instructionSize) : std::nullopt;
}

Result<bool> canRead(StopReader& reader, std::string_view space, std::uint64_t address) {
    WG_TRY(value, reader.variables().evaluate(concat("*(@", space, " char*)", toHex(address))));
    return value.wasRead();
}

Result<Reach> reachOf(StopReader& reader, Access::Space space, std::uint64_t address,
                      const std::vector<platform::Mapping>& mappings) {
    using enum Access::Space;
    if (space == Generic || space == Global) {
        if (platform::isHostMemory(mappings, address))
            return Reach::Host;
        WG_TRY(isGlobal, canRead(reader, "global", address));
        if (isGlobal || space == Global)
            return isGlobal ? Reach::Global : Reach::None;
    }
    WG_TRY(isThere, canRead(reader, space == Shared ? "shared" : space == Local ? "local" : "generic", address));
    return isThere ? Reach::Window : Reach::None;
}

/// Constant bank 0 holds the kernel's arguments. cuda-gdb cannot read the driver's words before them as parameters.
std::optional<std::uint32_t> readArgumentWord(StopReader& reader, unsigned bank, unsigned offset) {
    constexpr unsigned earliestArgument = 0x160;
    if (bank != 0 || offset < earliestArgument)
        return std::nullopt;
    const auto word = reader.memory().numberOf("*(@parameter unsigned*)" + toHex(offset));
    return word ? std::optional(static_cast<std::uint32_t>(*word)) : std::nullopt;
}

Status readLanes(StopReader& reader, const Warp& warp, FaultEvidence& evidence) {
    const auto& access = *evidence.access;
    std::vector<std::string> expressions;
    for (const auto& name : access.registers)
        expressions.push_back(explain::expressionFor(name));
    WG_TRY(rows, reader.lanes().read({{warp, warp.active}}, expressions, {}));
    WG_TRY(mappings, reader.memory().mappings());
    for (const auto& row : rows) {
        Access::Registers registers;
        auto name = access.registers.begin();
        for (const auto& value : row.values) {
            if (const auto number = numberIn(value))
                registers[*name] = static_cast<std::uint32_t>(*number);
            ++name;
        }
        if (registers.size() < access.registers.size() || (access.isMade && access.isMade(registers) == 0))
            continue;
        const auto half = [&](const Access::Formula& formula) {
            return formula ? std::optional(static_cast<std::uint32_t>(formula(registers))) : std::nullopt;
        };
        auto& lane = evidence.lanes.emplace_back(FaultEvidence::Lane{row.thread, half(access.low), half(access.high)});
        if (const auto address = lane.address()) {
            WG_TRY(reach, reachOf(reader, access.space, *address, mappings));
            lane.reach = reach;
        }
    }
    return Done{};
}

/// Collects the valid global pointers in the kernel's own frame, where its arguments are.
Status readPointers(StopReader& reader, int kernelLevel, FaultEvidence& evidence) {
    WG_CHECK(reader.threads().selectFrame(kernelLevel));
    WG_TRY(locals, reader.variables().locals());
    // A local pointer differs from lane to lane, so locals are used only when no argument is a pointer.
    std::stable_partition(locals.begin(), locals.end(), [](const Variable& each) { return each.isArgument; });
    for (const auto& local : locals) {
        if (!local.isArgument && !evidence.pointers.empty())
            break;
        const auto address = parseHex(split(local.value.text, ' ').front());
        if (local.shape != VariableShape::Pointer || (!local.isArgument && local.space == "register") || !address)
            continue;
        WG_TRY(isGood, canRead(reader, "global", *address));
        if (isGood)
            evidence.pointers.push_back({std::string(split(local.name, ' ').front()), *address});
    }
    return reader.threads().selectFrame(0);
}

Status checkTruncatedAddresses(StopReader& reader, FaultEvidence& evidence) {
    // Where the memory cannot be read, a nearby address in another lane is evidence enough.
    constexpr std::uint32_t close = 1U << 20U;
    for (auto& lane : evidence.lanes) {
        if (!lane.address() || !explain::looksTruncated(*lane.address()))
            continue;
        const auto known = evidence.anyKnown();
        WG_TRY(isGood, known ? canRead(reader, "global", (*known >> 32U << 32U) | *lane.low) : false);
        lane.isValidWithUpperHalf = isGood || std::ranges::any_of(evidence.lanes, [&](const auto& other) {
                                        return other.address() && !explain::looksTruncated(*other.address()) &&
                                               *other.low - *lane.low + close < 2 * close;
                                    });
    }
    return Done{};
}

} // namespace

Result<explain::FaultVerdict> inquireIntoFault(StopReader& reader, const AddHistory& addHistory, const Halt& halt) {
    const auto gpuFocus = *reader.threads().selection().gpu;
    WG_TRY(kernel, reader.gpu().kernel(gpuFocus.thread.kernel));
    WG_TRY(warp, reader.gpu().warpOf(gpuFocus));
    WG_CHECK(reader.threads().selectFrame(0));
    WG_TRY(frames, reader.threads().stack());
    const auto errorPc = reader.memory().numberOf("$errorpc");
    const auto faulted = errorPc && *errorPc != 0 ? std::optional(*errorPc) : std::nullopt;
    WG_TRY(chain, chainOf(reader, faulted ? faulted : assertCall(halt, frames), frames));
    FaultEvidence evidence{.fault = {halt.detail, std::move(chain)},
                           .kernel = kernel.name,
                           .block = gpuFocus.thread.block,
                           .focused = gpuFocus.thread.thread,
                           .warp = warp.index,
                           .remark = halt.remark};
    if (faulted) {
        WG_TRY(instructions, reader.code().functionAt(*faulted));
        const auto listing = explain::parseSass(instructions);
        if (const auto index = explain::indexOf(listing, *faulted))
            evidence.fault.instruction = instructions[*index].text;
        evidence.access =
            explain::accessAt(listing, *faulted, warp.pc, std::bind_front(readArgumentWord, std::ref(reader)));
    }
    const bool hasAddresses = evidence.access && (evidence.access->low || evidence.access->high);
    if (hasAddresses) {
        WG_CHECK(readLanes(reader, warp, evidence));
        WG_CHECK(readPointers(reader, frames.empty() ? 0 : frames.back().level, evidence));
    }
    WG_CHECK(addHistory(evidence, kernel.id));
    if (hasAddresses)
        WG_CHECK(checkTruncatedAddresses(reader, evidence));
    return explain::judge(evidence);
}

} // namespace warpglass::inspect
