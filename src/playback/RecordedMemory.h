#pragma once

#include "playback/Trace.h"

#include <bitset>

namespace warpglass::playback {

/// Memory as the recorded block saw it. All addresses are generic, and local memory is that of the thread that asks.
///
/// A byte has the value that the block last stored or loaded there. If there is none, it has the value that the next
/// load will give, provided that nothing of the block's writes it first.
class RecordedMemory {
public:
    /// One lane's part in an item.
    struct Touch {
        Moment moment{};
        unsigned thread = 0;
    };

    explicit RecordedMemory(const Trace& trace);

    /// Fails unless every byte is known.
    Result<std::string> read(const Touch& reader, std::uint64_t address, std::uint64_t size) const;
    /// Returns the parts of a range that are known, in order and counted from its start.
    std::vector<ByteRange> knownParts(const Touch& reader, std::uint64_t address, std::uint64_t size) const;
    /// Finds the `Store` or `Overwrite` that last wrote any of some bytes. One that may have written anywhere counts
    /// too.
    std::optional<Touch> lastWriter(const Touch& reader, std::uint64_t address, unsigned size) const;

private:
    static constexpr std::uint64_t lineSize = 128;
    using ByteMask = std::bitset<lineSize>;

    /// An item that touches a line of memory, which `key` stands for.
    struct Entry {
        std::uint64_t key = 0;
        Moment moment{};
        std::uint32_t words =
            0; ///< Has a bit for each four bytes that it touches, so that a search passes others quickly.

        auto operator<=>(const Entry&) const = default;
    };

    struct Line {
        std::array<char, lineSize> bytes{};
        ByteMask known;
    };

    /// The items of a line between the two moments at which any of it may have changed without a log.
    struct Window {
        std::span<const Entry> earlier;
        std::span<const Entry> later;
        std::optional<Moment> opened;
    };

    static std::uint32_t wordsIn(const ByteMask& bytes);
    void index(Moment moment);
    std::uint64_t keyOf(std::uint64_t address, unsigned warp) const;
    Window windowOf(const Touch& reader, std::uint64_t address) const;
    LaneMask lanesFor(const Touch& reader, Moment moment, std::uint64_t address) const;
    ByteMask apply(const Touch& reader, Moment moment, std::uint64_t start, const ByteMask& open, Line& line) const;
    Line lineAt(const Touch& reader, std::uint64_t start, ByteMask wanted) const;
    /// Whether the log shows that these bytes are shared memory which the block has not written so far.
    bool isUnwritten(const Touch& reader, std::uint64_t address, std::uint64_t size) const;

    const Trace& m_trace;
    std::vector<Entry> m_entries;
    /// For each space, the moments from which all that was known of it is void.
    std::map<MemorySpace, std::vector<Moment>> m_resets;
};

} // namespace warpglass::playback
