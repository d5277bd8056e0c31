#pragma once

#include "base/Result.h"
#include "model/ThreadFilter.h"

#include <span>
#include <vector>

/// The variables that probes add to a module. The debugger writes some to control the probes, and reads others at a
/// stop. The structs have the same layout on the GPU.
namespace warpglass::probes {

/// The prefix of all these symbols. `withTag` extends it, so that each module's symbols are distinct.
constexpr std::string_view symbolStem = "__warpglass_";
std::string withTag(std::string text, std::string_view tag);

/// Probes are numbered from 1. `StoreWatcher` is the probe that all the stores of a module share.
enum class ProbeId : std::uint32_t { StoreWatcher = 0 };

/// A probe's control variable holds its marker, then these settings, and then its literals.
struct Settings {
    enum class Mode : std::uint32_t { Off, On, CoordinatesOnly };

    Mode mode = Mode::Off;
    /// The pass of each thread to capture, counted from 1, or 0 for the last. A condition's probe sets it to 1 when a
    /// thread reaches the probe.
    std::uint32_t pass = 0;
    Range blocks;           ///< The flattened indices of the blocks to capture.
    std::uint64_t grid = 0; ///< The id of the launch to capture, or 0 for the next launch.
    ThreadFilter threads;
};

/// Returns the bytes that begin a control variable, by which it is found in a rebuilt image.
std::string markerOf(ProbeId probe);
constexpr std::uint64_t settingsOffset = 16;
constexpr std::uint64_t constantsOffset = settingsOffset + sizeof(Settings);

std::string controlSymbol(ProbeId probe);
/// Returns the bytes to write at `settingsOffset`.
std::string controlBytes(const Settings& settings, std::span<const std::uint64_t> constants);
/// Sets the initial content of a control variable in an image. The cache holds images without it.
Status preset(std::string& image, ProbeId probe, std::string_view bytes);
/// Returns the offsets in an image at which `preset` writes.
std::vector<std::size_t> presetOffsets(std::string_view image, ProbeId probe);

/// The store watcher's control variable holds these after its marker. `end` is just beyond the last byte.
struct WatchedRange {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

constexpr std::size_t mostWatchedRanges = 4;
std::string controlBytes(const std::array<WatchedRange, mostWatchedRanges>& ranges);

/// Each block has its own shared memory, so a watched shared address has the flattened block index in its upper bits.
constexpr unsigned sharedAddressBits = 24;
constexpr std::uint64_t sharedAddress(std::uint64_t block, std::uint32_t address) {
    return std::uint64_t{1} << 63U | block << sharedAddressBits | address;
}

/// The record that a warp writes before it stops. cuda-gdb itself reports only one warp, and none of its lanes.
struct Hit {
    std::uint32_t number = 0; ///< Counted from 1. It is written last, and marks the record as complete.
    ProbeId probe{};
    std::uint32_t lanes = 0; ///< One bit for each lane that matched.
    std::uint32_t size = 0;  ///< The size of a watched store, in bytes.
    BlockIdx block;
    ThreadIdx thread; ///< The first thread that matched. A store's address and values are this thread's.
    std::uint64_t grid = 0;
    std::uint64_t address = 0;
    std::uint64_t reserved = 0;
    std::array<std::uint8_t, 32> before{};
    std::array<std::uint8_t, 32> after{};
};

/// The state that the probes of a module share with the debugger.
struct Signals {
    std::uint32_t hits = 0;
    std::uint16_t isKnown = 0;    ///< Set by the debugger, so that 0 shows that the module was loaded again.
    std::uint16_t isStopping = 0; ///< Set by a warp that matches, and cleared by the debugger.
    std::uint32_t halts = 0;      ///< Incremented each time that the debugger clears `isStopping`.
    std::uint32_t waits = 0;      ///< How often threads have waited for the rest of their blocks since then.
};

constexpr std::string_view signalsSymbol = "__warpglass_signals";
/// A ring buffer in which hit n has index n - 1. It has room for every warp that a GPU can hold.
constexpr std::string_view hitsSymbol = "__warpglass_hits";
constexpr std::uint32_t hitsInRing = 16384;

/// The first thread of the captured launch writes this. It also stops if the launch exceeds the capture's capacity.
struct CapturedLaunch {
    std::uint64_t grid = 0;
    Extent gridDim;
    Extent blockDim;
};

std::string launchSymbol(ProbeId probe);
/// Names the array with an expression's value for each thread. Blocks and threads are flattened with x fastest.
std::string columnSymbol(ProbeId probe, std::size_t expression);
/// Names the array that counts each thread's passes, up to the captured one. When the last is captured, it ends at 1.
std::string passesSymbol(ProbeId probe);

} // namespace warpglass::probes
