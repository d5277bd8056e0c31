#include "playback/RecordedMemory.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::playback {
namespace {

constexpr std::uint64_t wordSize = 4;

/// Such a load is meant to see what others write meanwhile, so it says nothing of an earlier time.
bool isPolling(const Step& step) {
    const auto name = step.point.statement().name;
    return contains(name, ".volatile") || contains(name, ".relaxed") || contains(name, ".acquire") ||
           contains(name, ".cv");
}

} // namespace

RecordedMemory::RecordedMemory(const Trace& trace) : m_trace(trace) {
    std::vector<std::vector<std::size_t>> accesses;
    for (const auto& steps : trace.segments()) {
        auto& own = accesses.emplace_back();
        for (std::size_t item = 0; item < steps.size(); ++item) {
            if (const auto role = steps[item].role;
                role == Role::Load || role == Role::Store || role == Role::Overwrite)
                own.push_back(item);
        }
    }
    for (std::size_t record = 0; record < trace.records().size(); ++record) {
        for (const auto space : {MemorySpace::Global, MemorySpace::Shared, MemorySpace::Local}) {
            if (const auto& gap = trace.recording().gap; gap && gap->record == record)
                m_resets[space].push_back(momentOf(record));
        }
        for (const auto item : accesses[trace.records()[record].segment])
            index(momentOf(record, item));
    }
    std::ranges::sort(m_entries);
}

void RecordedMemory::index(Moment moment) {
    const auto& step = m_trace.stepAt(moment);
    auto lanes = m_trace.lanesAt(moment);
    if (step.addressRow == 0 && lanes != 0)
        m_resets[step.space.value_or(MemorySpace::Global)].push_back(Moment{static_cast<std::uint64_t>(moment) + 1});
    const auto first = std::ssize(m_entries);
    for (; step.addressRow > 0 && lanes != 0; lanes &= lanes - 1) {
        const auto address = m_trace.addressAt(moment, firstLaneOf(lanes));
        for (auto word = address / wordSize; word <= (address + step.size - 1) / wordSize; ++word) {
            const auto key = keyOf(word * wordSize, m_trace.recordAt(moment).warp);
            const auto own = std::ranges::find(m_entries.begin() + first, m_entries.end(), key, &Entry::key);
            auto& entry = own != m_entries.end() ? *own : m_entries.emplace_back(Entry{key, moment});
            entry.words |= 1U << word % (lineSize / wordSize);
        }
    }
}

std::uint32_t RecordedMemory::wordsIn(const ByteMask& bytes) {
    std::uint32_t words = 0;
    for (std::size_t index = 0; index < lineSize; ++index)
        words |= bytes[index] ? 1U << index / wordSize : 0;
    return words;
}

/// Each warp's local memory gets keys of its own, above those of all addresses.
std::uint64_t RecordedMemory::keyOf(std::uint64_t address, unsigned warp) const {
    constexpr unsigned lineBits = 57;
    return address / lineSize |
           (m_trace.spaceOf(address) == MemorySpace::Local ? (warp + std::uint64_t{1}) << lineBits : 0);
}

RecordedMemory::Window RecordedMemory::windowOf(const Touch& reader, std::uint64_t address) const {
    Window window;
    auto closed = momentOf(m_trace.records().size());
    if (const auto resets = m_resets.find(m_trace.spaceOf(address)); resets != m_resets.end()) {
        const auto next = std::ranges::upper_bound(resets->second, reader.moment);
        closed = next != resets->second.end() ? *next : closed;
        window.opened = next != resets->second.begin() ? std::optional(next[-1]) : std::nullopt;
    }
    const auto key = keyOf(address, reader.thread / lanesPerWarp);
    const auto from = [&](Moment moment) { return std::ranges::lower_bound(m_entries, Entry{key, moment}); };
    const auto middle = from(reader.moment);
    window.earlier = {from(window.opened.value_or(Moment{})), middle};
    window.later = {middle, std::max(middle, from(closed))};
    return window;
}

LaneMask RecordedMemory::lanesFor(const Touch& reader, Moment moment, std::uint64_t address) const {
    return m_trace.lanesAt(moment) &
           (m_trace.spaceOf(address) == MemorySpace::Local ? 1U << reader.thread % lanesPerWarp : ~0U);
}

/// Takes what one item says of the open bytes of a line. Returns those that it touches.
RecordedMemory::ByteMask RecordedMemory::apply(const Touch& reader, Moment moment, std::uint64_t start,
                                               const ByteMask& open, Line& line) const {
    const auto& step = m_trace.stepAt(moment);
    const bool isLater = moment >= reader.moment;
    const bool tells = step.bits > 0 && step.size <= 8 && (!isLater || (step.role == Role::Load && !isPolling(step)));
    ByteMask touched;
    for (auto lanes = lanesFor(reader, moment, start); lanes != 0; lanes &= lanes - 1) {
        const auto offset = m_trace.addressAt(moment, firstLaneOf(lanes)) - start;
        const auto value = tells ? m_trace.valueAt(moment, firstLaneOf(lanes)) : 0;
        for (std::uint64_t index = 0; index < step.size; ++index) {
            const auto at = offset + index;
            if (at >= lineSize || !open[at])
                continue;
            const auto byte = static_cast<char>(tells ? value >> 8 * index : 0);
            // If several lanes store different values in one place, it is not defined which one stays.
            line.known[at] = tells && (!touched[at] || (line.known[at] && line.bytes[at] == byte));
            line.bytes[at] = byte;
            touched[at] = true;
        }
    }
    return touched;
}

RecordedMemory::Line RecordedMemory::lineAt(const Touch& reader, std::uint64_t start, ByteMask wanted) const {
    const auto window = windowOf(reader, start);
    Line line;
    auto open = wanted;
    const auto search = [&](auto entry, auto end) {
        for (auto words = wordsIn(open); entry != end && words != 0; ++entry) {
            if ((entry->words & words) != 0)
                words = wordsIn(open &= ~apply(reader, entry->moment, start, open, line));
        }
    };
    search(window.earlier.rbegin(), window.earlier.rend());
    open = wanted & ~line.known;
    search(window.later.begin(), window.later.end());
    return line;
}

bool RecordedMemory::isUnwritten(const Touch& reader, std::uint64_t address, std::uint64_t size) const {
    for (std::uint64_t done = 0; done < size;) {
        const auto at = address + done;
        const auto count = std::min(size - done, lineSize - at % lineSize);
        if (m_trace.spaceOf(at) != MemorySpace::Shared || windowOf(reader, at).opened ||
            lastWriter(reader, at, static_cast<unsigned>(count)))
            return false;
        done += count;
    }
    return true;
}

Result<std::string> RecordedMemory::read(const Touch& reader, std::uint64_t address, std::uint64_t size) const {
    std::string bytes;
    while (bytes.size() < size) {
        const auto at = address + bytes.size();
        const auto count = std::min(size - bytes.size(), lineSize - at % lineSize);
        const auto wanted = ~ByteMask() >> (lineSize - count) << at % lineSize;
        const auto line = lineAt(reader, at - at % lineSize, wanted);
        if (line.known != wanted)
            return badInput(isUnwritten(reader, address, size) ? "This block has not written it yet."
                                                               : "It is not recorded.");
        bytes.append(&line.bytes[at % lineSize], count);
    }
    return bytes;
}

std::vector<ByteRange> RecordedMemory::knownParts(const Touch& reader, std::uint64_t address,
                                                  std::uint64_t size) const {
    std::vector<ByteRange> parts;
    const auto firstKey = keyOf(address, reader.thread / lanesPerWarp);
    for (auto entry = std::ranges::lower_bound(m_entries, Entry{firstKey, {}}); entry != m_entries.end();
         entry = std::ranges::lower_bound(m_entries, Entry{entry->key + 1, {}})) {
        const auto lines = entry->key - firstKey;
        if (lines > size / lineSize + 1)
            break;
        const auto start = address - address % lineSize + lines * lineSize;
        const auto known = lineAt(reader, start, ~ByteMask()).known;
        for (std::uint64_t index = 0; index < lineSize; ++index) {
            const auto offset = start + index - address;
            if (!known[index] || offset >= size)
                continue;
            if (parts.empty() || parts.back().start + parts.back().size != offset)
                parts.push_back({offset});
            ++parts.back().size;
        }
    }
    return parts;
}

std::optional<RecordedMemory::Touch> RecordedMemory::lastWriter(const Touch& reader, std::uint64_t address,
                                                                unsigned size) const {
    const auto window = windowOf(reader, address);
    ByteMask wanted;
    for (auto index = address % lineSize; index < std::min<std::uint64_t>(address % lineSize + size, lineSize); ++index)
        wanted.set(index);
    const auto words = wordsIn(wanted);
    for (auto entry = window.earlier.rbegin(); entry != window.earlier.rend(); ++entry) {
        if ((entry->words & words) == 0)
            continue;
        const auto moment = entry->moment;
        const auto& step = m_trace.stepAt(moment);
        for (auto lanes = step.role != Role::Load ? lanesFor(reader, moment, address) : 0; lanes != 0;
             lanes &= lanes - 1) {
            if (const auto stored = m_trace.addressAt(moment, firstLaneOf(lanes));
                address - stored < step.size || stored - address < size)
                return Touch{moment, m_trace.recordAt(moment).warp * lanesPerWarp + firstLaneOf(lanes)};
        }
    }
    // A reset at the very start of a record is a gap in the log, and any other follows its item.
    if (!window.opened || itemIndexOf(*window.opened) == 0)
        return std::nullopt;
    const Moment moment{static_cast<std::uint64_t>(*window.opened) - 1};
    return Touch{moment, m_trace.recordAt(moment).warp * lanesPerWarp + firstLaneOf(m_trace.lanesAt(moment))};
}

} // namespace warpglass::playback
