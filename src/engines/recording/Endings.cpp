#include "engines/recording/Endings.h"

#include "base/Text.h"
#include "explain/FaultCause.h"

#include <algorithm>

namespace warpglass::recording {
namespace {

using explain::FaultEvidence;
using playback::Role;

constexpr auto pageSize = inject::gpuPageSize;

class FaultFinder {
public:
    FaultFinder(const playback::Playback& playback, const std::string& error, const LaunchFacts& facts)
        : m_playback(playback), m_trace(playback.trace()), m_error(error), m_facts(facts) {
        // A load that has given its value was a good one, even in memory that the ledger does not know.
        for (std::size_t record = 0; record < m_trace.records().size(); ++record) {
            const auto& steps = m_trace.segments()[m_trace.records()[record].segment];
            for (std::size_t item = 0; item < steps.size(); ++item) {
                const auto moment = playback::momentOf(record, item);
                const bool isSymbol = steps[item].role == Role::Symbol;
                if (const auto lanes = isSymbol || steps[item].role == Role::Load ? m_trace.lanesAt(moment) : 0;
                    lanes != 0)
                    m_goodPages.insert((isSymbol ? m_trace.valueAt(moment, firstLaneOf(lanes))
                                                 : m_trace.addressAt(moment, firstLaneOf(lanes))) /
                                       pageSize);
            }
        }
    }

    std::optional<record::RecordedStop> examine(Moment moment, std::vector<unsigned> threads) {
        std::erase_if(threads, [&](unsigned each) { return !hasLane(m_trace.lanesAt(moment), each % lanesPerWarp); });
        const auto& step = m_trace.stepAt(moment);
        const bool isAssert = contains(m_error, "assert");
        const bool isTrap = step.role == Role::Exit;
        if (threads.empty() ||
            (isAssert ? step.role != Role::Call || step.name != "__assertfail" : step.addressRow == 0 && !isTrap))
            return std::nullopt;
        const auto& launch = m_trace.recording().launch;
        FaultEvidence evidence{
            .fault = {m_error, m_playback.chainAt(threads.front(), moment), std::string(step.point.statement().text)},
            .kernel = m_playback.placeOf(m_playback.framesAt(threads.front(), moment).back()).function,
            .block = launch.block,
            .focused = m_playback.indexOf(threads.front()),
            .warp = threads.front() / lanesPerWarp,
            .launchedFrom = launch.launchedFrom};
        if (step.addressRow > 0)
            addAccess(evidence, moment, threads);
        auto verdict = explain::judge(evidence);
        if (isTrap) {
            verdict.culprit = evidence.focused;
            verdict.finding.message =
                concat("Thread (", toString(evidence.focused), ") of block (", toString(launch.block),
                       ") ran a trap instruction at ", describe(verdict.fault.place()), ".");
            verdict.finding.remedy = "Step back to see what led to it.";
        }
        if (!verdict.culprit)
            return std::nullopt;
        return record::RecordedStop{StopReason::Fault,
                                    concat("The GPU faulted at ", describe(verdict.fault.place()), ": ", m_error, "."),
                                    firstItemOfStatement(moment),
                                    static_cast<unsigned>(flatten(*verdict.culprit, launch.blockDim)),
                                    verdict.fault,
                                    {verdict.finding}};
    }

private:
    /// A store of a vector has an item for each element, none of which has taken place.
    Moment firstItemOfStatement(Moment moment) const {
        auto item = playback::itemIndexOf(moment);
        const auto& steps = m_trace.segments()[m_trace.recordAt(moment).segment];
        while (item > 0 && steps[item - 1].role == Role::Store && steps[item - 1].at == steps[item].at)
            --item;
        return playback::momentOf(playback::recordIndexOf(moment), item);
    }

    void addAccess(FaultEvidence& evidence, Moment moment, const std::vector<unsigned>& threads) {
        using Space = explain::Access::Space;
        const auto& step = m_trace.stepAt(moment);
        const auto addressOf = [&](unsigned thread) {
            return m_trace.addressAt(moment, thread % lanesPerWarp) - step.offset;
        };
        const auto space = step.space.value_or(m_trace.spaceOf(addressOf(threads.front())));
        evidence.access = {.space = space == MemorySpace::Shared ? Space::Shared : Space::Generic,
                           .writes = step.role != Role::Access,
                           .size = step.offset + step.size};
        evidence.sharedMemory = {static_cast<std::uint64_t>(m_facts.ledger.kernelOf(m_facts.launch).staticSharedBytes),
                                 m_trace.recording().launch.dynamicSharedBytes};
        for (const auto thread : threads) {
            const auto generic = addressOf(thread);
            const auto address = space == MemorySpace::Shared ? generic % windowSize : generic;
            const auto nearest = m_facts.ledger.nearestTo(generic);
            evidence.lanes.push_back({m_playback.indexOf(thread), static_cast<std::uint32_t>(address),
                                      static_cast<std::uint32_t>(address >> 32U),
                                      reachOf(generic, *evidence.sharedMemory)});
            m_facts.stacks.addAllocation(evidence, m_facts.ledger.allocationAt(generic, m_facts.launch.serial));
            m_facts.stacks.addAllocation(evidence, nearest);
        }
        for (auto& lane : evidence.lanes) {
            const auto restored = evidence.anyKnown().value_or(0) >> 32U << 32U | *lane.low;
            lane.isValidWithUpperHalf = explain::looksTruncated(*lane.address()) &&
                                        reachOf(restored, *evidence.sharedMemory) == FaultEvidence::Reach::Global;
        }
    }

    FaultEvidence::Reach reachOf(std::uint64_t address, const FaultEvidence::SharedMemory& shared) const {
        using enum FaultEvidence::Reach;
        const auto space = m_trace.spaceOf(address);
        if (space != MemorySpace::Global)
            return space == MemorySpace::Local ||
                           address % windowSize < inject::reservedSharedBytes + shared.staticBytes + shared.dynamicBytes
                       ? Window
                       : None;
        const auto nearest = m_facts.ledger.nearestTo(address);
        const bool isMapped = nearest && address / pageSize >= nearest->address / pageSize &&
                              address / pageSize <= (nearest->address + nearest->size - 1) / pageSize;
        return isMapped || m_goodPages.contains(address / pageSize) ? Global : None;
    }

    const playback::Playback& m_playback;
    const playback::Trace& m_trace;
    const std::string& m_error;
    const LaunchFacts& m_facts;
    std::set<std::uint64_t> m_goodPages;
};

bool showsSign(const playback::Trace& trace, Moment moment, unsigned lane, const BadOperation& operation,
               const link::Ledger& ledger) {
    using enum BadOperation::Sign;
    const auto& step = trace.stepAt(moment);
    if (operation.sign == Reached || operation.sign == Result)
        return operation.sign == Reached || (step.role == Role::Result && step.bits > 0 &&
                                             (trace.valueAt(moment, lane) ^ operation.value) << (64 - step.bits) == 0);
    if (step.addressRow == 0)
        return false;
    const auto address = trace.addressAt(moment, lane) - step.offset;
    if (operation.sign == InShared)
        return address % windowSize == operation.value;
    if (operation.sign == Unallocated)
        return trace.spaceOf(address) == MemorySpace::Global &&
               !ledger.nearestTo(address).value_or(link::Allocation{}).holds(address);
    const auto allocation = ledger.live().find(address - operation.value);
    return allocation != ledger.live().end() && allocation->second.size == operation.allocationSize;
}

std::string whereItLies(const playback::Trace& trace, std::uint64_t address, const BadOperation& operation) {
    if (operation.sign == BadOperation::Sign::FromStart)
        return concat("at byte ", static_cast<std::int64_t>(operation.value), " of an allocation of ",
                      counted(operation.allocationSize, "byte"));
    return operation.sign == BadOperation::Sign::Unallocated ? "in no allocation"
                                                             : concat("in ", nameOf(trace.spaceOf(address)), " memory");
}

/// Lists the addresses of the culprit's warp. The checks name only one thread, so another lane is marked as bad only
/// if it uses the same address, or one just outside the same allocation.
std::vector<Fault::Lane> lanesOfAccess(const playback::Playback& playback,
                                       const playback::RecordedMemory::Touch& culprit, const BadOperation& operation,
                                       const link::Ledger& ledger) {
    constexpr std::uint64_t alignmentGap = 256;
    const auto& trace = playback.trace();
    const auto addressIn = [&](unsigned lane) {
        return trace.addressAt(culprit.moment, lane) - trace.stepAt(culprit.moment).offset;
    };
    const auto bad = addressIn(culprit.thread % lanesPerWarp);
    std::vector<Fault::Lane> lanes;
    for (auto mask = trace.lanesAt(culprit.moment); mask != 0; mask &= mask - 1) {
        const auto address = addressIn(firstLaneOf(mask));
        auto& lane = lanes.emplace_back(
            Fault::Lane{playback.indexOf(culprit.thread - culprit.thread % lanesPerWarp + firstLaneOf(mask)),
                        toHex(address), address == bad});
        const auto nearest = ledger.nearestTo(address).value_or(link::Allocation{});
        const bool isBesideCulprits = operation.sign == BadOperation::Sign::FromStart &&
                                      nearest.address == bad - operation.value &&
                                      nearest.distanceTo(address) < alignmentGap;
        if (lane.isBad) {
            lane.remark = whereItLies(trace, address, operation);
        } else if (!nearest.freedBy && (nearest.holds(address) || isBesideCulprits)) {
            lane.isBad = !nearest.holds(address);
            lane.remark = concat("at byte ", static_cast<std::int64_t>(address - nearest.address),
                                 " of an allocation of ", counted(nearest.size, "byte"));
        } else {
            lane.remark = "not judged, as the checks stop at the first bad thread";
        }
    }
    return lanes;
}

} // namespace

std::optional<record::RecordedStop> stopAtOperation(const playback::Playback& playback, const BadOperation& operation,
                                                    const LaunchFacts& facts) {
    const auto& trace = playback.trace();
    const auto& launch = trace.recording().launch;
    if (!isInside(operation.thread, launch.blockDim))
        return std::nullopt;
    const auto thread = static_cast<unsigned>(flatten(operation.thread, launch.blockDim));
    const auto lane = thread % lanesPerWarp;
    for (const auto record : trace.recordsOf(thread / lanesPerWarp)) {
        const auto& steps = trace.segments()[trace.records()[record].segment];
        for (std::size_t item = 0; item < steps.size(); ++item) {
            const auto moment = playback::momentOf(record, item);
            const auto& statement = steps[item].point.statement();
            if (statement.mark.line != operation.line || !hasLane(trace.lanesAt(moment), lane) ||
                statement.operandsText() != operation.operands ||
                !showsSign(trace, moment, lane, operation, facts.ledger))
                continue;
            Fault fault{"The first bad operation", playback.chainAt(thread, moment), std::string(statement.text)};
            if (steps[item].addressRow > 0)
                fault.lanes = lanesOfAccess(playback, {moment, thread}, operation, facts.ledger);
            const auto place = fault.place();
            return record::RecordedStop{StopReason::Fault,
                                        concat("Stopped before the first bad operation, at ", describe(place), "."),
                                        moment,
                                        thread,
                                        fault,
                                        {{.code = operation.code,
                                          .message = operation.message,
                                          .remedy = operation.remedy,
                                          .file = place.file,
                                          .line = place.line,
                                          .launchedFrom = launch.launchedFrom}}};
        }
    }
    return std::nullopt;
}

std::optional<record::RecordedStop> stopAtFault(const playback::Playback& playback, const std::string& error,
                                                const LaunchFacts& facts) {
    if (playback.trace().recording().isCut)
        return std::nullopt;
    FaultFinder finder(playback, error, facts);
    for (const auto& [moment, threads] : playback.lastItems()) {
        if (auto stop = finder.examine(moment, threads))
            return stop;
    }
    return std::nullopt;
}

} // namespace warpglass::recording
