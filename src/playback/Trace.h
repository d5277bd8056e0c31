#pragma once

#include "model/Warps.h"
#include "playback/RecordedCode.h"
#include "record/Recording.h"

namespace warpglass::playback {

using Role = record::Item::Role;

/// An item of a segment, with the statement that it belongs to.
struct Step : record::Item {
    CodePoint point;
};

/// One pass of a warp through a segment.
struct Record {
    std::size_t offset = 0; ///< Where its row 1 lies in the log.
    std::uint32_t segment = 0;
    LaneMask lanes = 0;
    std::uint32_t warp = 0;
    std::uint32_t epoch = 0; ///< How many barriers of the whole block its lanes have passed.
};

/// A moment names an item of a record. The state at a moment is that before the item.
constexpr Moment momentOf(std::size_t record, std::size_t item = 0) {
    return Moment{record * record::Segment::mostItems + item};
}

constexpr std::uint32_t recordIndexOf(Moment moment) {
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>(moment) / record::Segment::mostItems);
}

constexpr std::size_t itemIndexOf(Moment moment) {
    return static_cast<std::uint64_t>(moment) % record::Segment::mostItems;
}

/// A recording that has been checked, with the indices that make its records quick to find.
class Trace {
public:
    using RecordList = std::vector<std::uint32_t>;
    /// An item of a segment, as the segment's number and the item's index.
    using ItemId = std::pair<std::uint32_t, std::size_t>;

    /// Fails if the parts of the recording do not fit together.
    static Result<std::unique_ptr<Trace>> open(record::Recording recording);

    const record::Recording& recording() const { return m_recording; }
    void setStop(record::RecordedStop stop) { m_recording.stop = std::move(stop); }
    void setSources(std::vector<RecordedSource> sources) { m_recording.sources = std::move(sources); }
    const RecordedCode& code() const { return *m_code; }
    unsigned threads() const { return static_cast<unsigned>(volume(m_recording.launch.blockDim)); }
    unsigned warps() const { return (threads() + lanesPerWarp - 1) / lanesPerWarp; }

    const std::vector<Record>& records() const { return m_records; }
    const std::vector<std::vector<Step>>& segments() const { return m_segments; }
    const Record& recordAt(Moment moment) const { return m_records[recordIndexOf(moment)]; }
    const Step& stepAt(Moment moment) const { return m_segments[recordAt(moment).segment][itemIndexOf(moment)]; }
    bool isMoment(Moment moment) const;

    const RecordList& recordsOf(unsigned warp) const { return m_byWarp[warp]; }
    const RecordList& recordsOf(unsigned warp, std::uint32_t segment) const;
    /// Lists the items that write a register of a function.
    const std::vector<ItemId>& writersOf(const probes::Function& function, std::string_view name) const;

    /// Returns the lanes in which the item takes place.
    LaneMask lanesAt(Moment moment) const;
    /// The item must have a value, or else an address.
    std::uint64_t valueAt(Moment moment, unsigned lane) const;
    std::uint64_t addressAt(Moment moment, unsigned lane) const;

    /// Returns the generic address of a variable that is not on a stack, if a function that ran names it.
    std::optional<std::uint64_t> addressOf(std::string_view symbol) const;
    /// Lists the variables that begin at a generic address. All the arrays in dynamic shared memory begin at one.
    std::vector<std::string_view> symbolsAt(std::uint64_t address) const;
    /// Returns `Shared`, `Local` or `Global` for a generic address.
    MemorySpace spaceOf(std::uint64_t address) const;
    /// Fails for shared or local memory if the block used none.
    Result<std::uint64_t> genericAddress(MemorySpace space, std::uint64_t address) const;

private:
    Status readSegments();
    Status readRecords();
    void noteSymbols(std::size_t record);
    std::uint64_t read(const Record& record, unsigned row, unsigned lane, bool isWide) const;

    record::Recording m_recording;
    std::unique_ptr<RecordedCode> m_code;
    std::vector<std::vector<Step>> m_segments;
    std::vector<Record> m_records;
    std::array<RecordList, lanesPerWarp> m_byWarp;
    std::unordered_map<std::uint64_t, RecordList> m_bySegment;
    std::map<std::pair<const probes::Function*, std::string_view>, std::vector<ItemId>> m_writers;
    std::map<std::string_view, std::uint64_t> m_symbols;
    std::optional<std::uint64_t> m_sharedWindow;
    std::optional<std::uint64_t> m_localWindow;
};

} // namespace warpglass::playback
