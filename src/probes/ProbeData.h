#pragma once

#include "base/Result.h"
#include "model/ThreadFilter.h"

#include <span>
#include <vector>

/// The variables that probes add to a module: what the debugger writes to steer them, and what it reads at a stop.
/// They are laid out on the GPU as they are here.
namespace warpglass::probes {

/// Each symbol begins so. `withTag` tells those of one module from another's.
constexpr std::string_view symbolStem = "__warpglass_";
std::string withTag(std::string text, std::string_view tag);

/// From 1 up. `StoreWatcher` is the one that all the stores of a module share.
enum class ProbeId : std::uint32_t { StoreWatcher = 0 };

/// A probe's control variable holds its marker, these, and then its literals.
struct Settings {
    enum class Mode : std::uint32_t { Off, On, CoordinatesOnly };

    Mode mode = Mode::Off;
    /// Which of a thread's passes is captured, from 1, and 0 for the last. A condition's probe sets it to 1 when
    /// passed.
    std::uint32_t pass = 0;
    Range blocks;           ///< Of a capture, flattened.
    std::uint64_t grid = 0; ///< The launch to capture. 0 for the first that comes.
    ThreadFilter threads;
};

/// Begins a control variable, so that it can be found in a rebuilt image.
std::string markerOf(ProbeId probe);
constexpr std::uint64_t settingsOffset = 16;
constexpr std::uint64_t constantsOffset = settingsOffset + sizeof(Settings);

std::string controlSymbol(ProbeId probe);
/// What to write at `settingsOffset`.
std::string controlBytes(const Settings& settings, std::span<const std::uint64_t> constants);
/// Sets what a control variable holds when its module loads. Images are cached without that.
Status preset(std::string& image, ProbeId probe, std::string_view bytes);
/// Where in an image those bytes go.
std::vector<std::size_t> presetOffsets(std::string_view image, ProbeId probe);

/// The store watcher's control variable holds these after its marker. `end` is just beyond the last byte.
struct WatchedRange {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

constexpr std::size_t mostWatchedRanges = 4;
std::string controlBytes(const std::array<WatchedRange, mostWatchedRanges>& ranges);

/// Each block has shared memory of its own, so its addresses are watched with the flattened block above them.
constexpr unsigned sharedAddressBits = 24;
constexpr std::uint64_t sharedAddress(std::uint64_t block, std::uint32_t address) {
    return std::uint64_t{1} << 63U | block << sharedAddressBits | address;
}

/// A warp writes one before it stops. cuda-gdb tells only of one warp, and nothing of its lanes.
struct Hit {
    std::uint32_t number = 0; ///< From 1, and written last: until then the record is not whole.
    ProbeId probe{};
    std::uint32_t lanes = 0; ///< A bit for each that matched.
    std::uint32_t size = 0;  ///< Of a store.
    BlockIdx block;
    ThreadIdx thread; ///< The first that matched. A store's address and values are its own.
    std::uint64_t grid = 0;
    std::uint64_t address = 0;
    std::uint64_t reserved = 0;
    std::array<std::uint8_t, 32> before{};
    std::array<std::uint8_t, 32> after{};
};

/// What the probes of a module and the debugger tell each other.
struct Signals {
    std::uint32_t hits = 0;
    std::uint16_t isKnown = 0;    ///< Set by the debugger, which can then tell when the module has been loaded anew.
    std::uint16_t isStopping = 0; ///< Set by a warp that matches, and cleared by the debugger.
    std::uint32_t halts = 0;      ///< Goes up each time that it does.
    std::uint32_t waits = 0;      ///< By threads for the rest of their blocks, since then.
};

constexpr std::string_view signalsSymbol = "__warpglass_signals";
/// A ring, in which hit n is at n - 1. It has room for every warp that a GPU can hold.
constexpr std::string_view hitsSymbol = "__warpglass_hits";
constexpr std::uint32_t hitsInRing = 16384;

/// Written by the first thread of the launch that is captured. If that is larger than the room, the thread also stops.
struct CapturedLaunch {
    std::uint64_t grid = 0;
    Extent gridDim;
    Extent blockDim;
};

std::string launchSymbol(ProbeId probe);
/// A value for each thread, in blocks and threads that are flattened with x fastest.
std::string columnSymbol(ProbeId probe, std::size_t expression);
/// For each thread, its passes up to the one that is captured. For the last, 1 once it has made any.
std::string passesSymbol(ProbeId probe);

} // namespace warpglass::probes
