#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

/// How the injected library and the agent reach each other. Both use files in the folder that holds the library.
namespace warpglass::inject {

constexpr auto libraryName = "libwarpglass-inject.so";
/// Holds a `Channel`, which both sides map into memory.
constexpr auto channelName = "channel";
/// A named pipe. The library writes a byte to wake the agent, and learns that the agent has gone when nobody reads it.
constexpr auto doorbellName = "doorbell";

/// The file in which the agent leaves the image that replaces a module.
inline std::string replacementName(std::uint32_t module) {
    return "module-" + std::to_string(module);
}

/// The agent's reply to a question. Each question reads only its own fields.
struct Answer {
    bool replacesModule = false;
    std::array<char, 127> marker{}; ///< A variable that only the replacement has.
    std::uint32_t parameters = 0;   ///< How many parameters a kernel takes.
    std::uint64_t copyAddress = 0;  ///< Device memory that the library is to send before the program goes on.
    std::uint64_t copySize = 0;
};

/// What the agent wants before the program exits or gives up the GPU.
enum class LastLook : std::uint32_t { None, AtOnce, AfterItsWork };

/// All zeros are a valid start.
struct Channel {
    static constexpr std::size_t ringSize = std::size_t{1} << 20U;
    static constexpr std::size_t mostLimits = 64;

    std::atomic<std::int32_t> process;  ///< The only process that may write. The first that comes claims it.
    std::atomic<std::uint64_t> written; ///< Bytes of messages, counted from the start of the run.
    std::atomic<std::uint64_t> taken;
    std::atomic<std::uint32_t> answers; ///< Goes up once `answer` is complete.
    Answer answer;
    std::atomic<LastLook> lastLook;
    /// The numbers of the launches that breakpoints are limited to. The list ends at the first 0.
    std::array<std::atomic<std::uint32_t>, mostLimits> launchLimits;
    std::array<char, ringSize> ring;

    /// Copies as much as there is room for, and returns how many bytes that was.
    std::size_t put(std::string_view bytes) {
        const std::uint64_t start = written;
        const auto size = std::min<std::size_t>(bytes.size(), ringSize - (start - taken));
        const auto beforeEnd = bytes.copy(ring.data() + start % ringSize, std::min(size, ringSize - start % ringSize));
        bytes.copy(ring.data(), size - beforeEnd, beforeEnd);
        written = start + size;
        return size;
    }

    /// Removes all that has been written. The program can overwrite this memory, so the counts are not trusted.
    std::string take() {
        const std::uint64_t start = taken;
        const auto size = std::min<std::size_t>(written - start, ringSize);
        std::string bytes(ring.data() + start % ringSize, std::min(size, ringSize - start % ringSize));
        bytes.append(ring.data(), size - bytes.size());
        taken = start + size;
        return bytes;
    }
};

} // namespace warpglass::inject
