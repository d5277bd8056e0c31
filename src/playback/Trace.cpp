#include "playback/Trace.h"

#include "base/Text.h"
#include "binary/Bytes.h"
#include "inject/RecordLog.h"

#include <algorithm>

namespace warpglass::playback {
namespace {

using inject::rowSize;

Error misfit(std::string_view what) {
    return badInput(concat("The recording is damaged: ", what, "."));
}

bool isWellFormed(const record::Item& item, unsigned rows) {
    constexpr unsigned largestAccess = 64;
    const bool movesValue = item.role == Role::Load || item.role == Role::Store;
    const bool hasValue = item.bits > 0;
    return item.bits <= 64 && hasValue == (item.row > 0) && item.row < rows - (item.bits == 64 ? 1 : 0) &&
           item.guardRow < rows && (item.addressRow == 0 || item.addressRow < rows - 1) && item.size <= largestAccess &&
           (item.addressRow > 0 ? item.size > 0 : !movesValue && item.role != Role::Access) &&
           (hasValue || (item.role != Role::Symbol && item.role != Role::Parameter));
}

} // namespace

Result<std::unique_ptr<Trace>> Trace::open(record::Recording recording) {
    constexpr std::uint64_t mostThreads = 1024;
    const auto& size = recording.launch.blockDim;
    if (std::max({size.x, size.y, size.z}) > mostThreads || volume(size) == 0 || volume(size) > mostThreads ||
        !isInside(recording.launch.block, recording.launch.gridDim))
        return misfit("its launch has an impossible shape");
    auto trace = std::make_unique<Trace>();
    auto code = RecordedCode::read(recording.pieces);
    if (!code)
        return misfit("its PTX cannot be read");
    trace->m_code = std::move(*code);
    trace->m_recording = std::move(recording);
    WG_CHECK(trace->readSegments());
    WG_CHECK(trace->readRecords());
    const auto& stop = trace->m_recording.stop;
    if (!trace->isMoment(stop.moment) || stop.thread >= trace->threads())
        return misfit("its stop lies outside its log");
    return trace;
}

Status Trace::readSegments() {
    for (const auto& segment : m_recording.segments) {
        if (segment.rows == 0 || segment.rows > inject::mostRowsInRecord || segment.items.empty() ||
            segment.items.size() >= record::Segment::mostItems)
            return misfit("a segment has an impossible size");
        auto& steps = m_segments.emplace_back();
        for (const auto& item : segment.items) {
            const auto point = m_code->pointAt(segment.piece, item.at);
            if (!point || !isWellFormed(item, segment.rows) ||
                (!steps.empty() && steps.front().point.function != point->function))
                return misfit("a segment does not match its PTX");
            if (item.role == Role::Result || item.role == Role::Load)
                m_writers[{point->function, item.name}].emplace_back(m_segments.size() - 1, steps.size());
            steps.push_back({item, *point});
        }
    }
    return Done{};
}

Status Trace::readRecords() {
    const std::string_view log = m_recording.log;
    std::vector<std::uint32_t> epochs(warps() * std::size_t{lanesPerWarp});
    std::vector<bool> isSeen(m_segments.size());
    for (std::size_t at = 0; at < log.size();) {
        const auto [segment, lanes, warp] = binary::readAt<record::StoredRecord>(log, at);
        at += sizeof(record::StoredRecord);
        if (segment >= m_segments.size() || lanes == 0 || warp >= warps() ||
            warp * lanesPerWarp + std::bit_width(lanes) > threads() ||
            !binary::fits(log, at, (m_recording.segments[segment].rows - 1) * rowSize))
            return misfit("its log has an impossible record");
        // Nobody knows how many barriers each warp passed in a gap.
        if (m_recording.gap && m_recording.gap->record == m_records.size())
            std::ranges::fill(epochs, std::ranges::max(epochs) + 1);
        const auto index = static_cast<std::uint32_t>(m_records.size());
        const auto own = std::span(epochs).subspan(warp * std::size_t{lanesPerWarp}, lanesPerWarp);
        m_records.push_back({at, segment, lanes, warp, own[firstLaneOf(lanes)]});
        m_byWarp[warp].push_back(index);
        m_bySegment[std::uint64_t{segment} * lanesPerWarp + warp].push_back(index);
        const auto& steps = m_segments[segment];
        for (auto passing = steps.back().role == Role::Barrier ? lanesAt(momentOf(index, steps.size() - 1)) : 0;
             passing != 0; passing &= passing - 1)
            ++own[firstLaneOf(passing)];
        if (!isSeen[segment])
            noteSymbols(index);
        isSeen[segment] = true;
        at += (m_recording.segments[segment].rows - 1) * rowSize;
    }
    return m_records.empty() ? misfit("its log is empty") : Status(Done{});
}

void Trace::noteSymbols(std::size_t record) {
    const auto& steps = m_segments[m_records[record].segment];
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (steps[index].role != Role::Symbol)
            continue;
        const auto address = valueAt(momentOf(record, index), firstLaneOf(m_records[record].lanes));
        if (steps[index].space == MemorySpace::Local)
            m_localWindow = address - address % windowSize;
        else
            m_symbols.emplace(steps[index].name, address);
        if (steps[index].space == MemorySpace::Shared)
            m_sharedWindow = address - address % windowSize;
    }
}

std::vector<std::string_view> Trace::symbolsAt(std::uint64_t address) const {
    std::vector<std::string_view> symbols;
    for (const auto& [symbol, start] : m_symbols) {
        if (start == address)
            symbols.push_back(symbol);
    }
    return symbols;
}

bool Trace::isMoment(Moment moment) const {
    return moment < momentOf(m_records.size()) && itemIndexOf(moment) < m_segments[recordAt(moment).segment].size();
}

const Trace::RecordList& Trace::recordsOf(unsigned warp, std::uint32_t segment) const {
    static const RecordList none;
    const auto found = m_bySegment.find(std::uint64_t{segment} * lanesPerWarp + warp);
    return found != m_bySegment.end() ? found->second : none;
}

const std::vector<Trace::ItemId>& Trace::writersOf(const probes::Function& function, std::string_view name) const {
    static const std::vector<ItemId> none;
    const auto found = m_writers.find({&function, name});
    return found != m_writers.end() ? found->second : none;
}

std::uint64_t Trace::read(const Record& record, unsigned row, unsigned lane, bool isWide) const {
    const auto start = record.offset + (row - 1) * rowSize;
    return isWide ? binary::readAt<std::uint64_t>(m_recording.log, start + lane * sizeof(std::uint64_t))
                  : binary::readAt<std::uint32_t>(m_recording.log, start + lane * sizeof(std::uint32_t));
}

LaneMask Trace::lanesAt(Moment moment) const {
    const auto& record = recordAt(moment);
    const auto row = stepAt(moment).guardRow;
    auto lanes = record.lanes;
    for (unsigned lane = 0; row > 0 && lane < lanesPerWarp; ++lane)
        lanes &= read(record, row, lane, false) != 0 ? ~0U : ~(1U << lane);
    return lanes;
}

std::uint64_t Trace::valueAt(Moment moment, unsigned lane) const {
    const auto& step = stepAt(moment);
    const auto bits = read(recordAt(moment), step.row, lane, step.bits == 64);
    return step.bits < 32 ? bits % (1U << step.bits) : bits;
}

std::uint64_t Trace::addressAt(Moment moment, unsigned lane) const {
    const auto& step = stepAt(moment);
    return read(recordAt(moment), step.addressRow, lane, true) + step.offset;
}

std::optional<std::uint64_t> Trace::addressOf(std::string_view symbol) const {
    const auto found = m_symbols.find(symbol);
    return found != m_symbols.end() ? std::optional(found->second) : std::nullopt;
}

MemorySpace Trace::spaceOf(std::uint64_t address) const {
    const auto window = address - address % windowSize;
    return window == m_sharedWindow  ? MemorySpace::Shared
           : window == m_localWindow ? MemorySpace::Local
                                     : MemorySpace::Global;
}

Result<std::uint64_t> Trace::genericAddress(MemorySpace space, std::uint64_t address) const {
    if (space != MemorySpace::Shared && space != MemorySpace::Local)
        return address;
    const auto& window = space == MemorySpace::Shared ? m_sharedWindow : m_localWindow;
    if (!window)
        return badInput(concat("The recorded block used no ", nameOf(space), " memory."));
    return *window + address % windowSize;
}

} // namespace warpglass::playback
