#pragma once

#include "model/Stop.h"

/// What is on the GPU at a stop: its warps and their lanes, and the devices, contexts and modules.
namespace warpglass {

/// The state of a warp. When several apply, the one that is listed last is used.
enum class WarpState { Running, Diverged, AtBarrier, AtBreakpoint, Faulted };

struct ResidentWarp {
    unsigned index = 0; ///< The warp's index in its block.
    WarpState state = WarpState::Running;
    std::uint32_t active = 0; ///< This and `inactive` are lane masks. A lane that is in neither has exited.
    std::uint32_t inactive = 0;
    unsigned place = 0; ///< The index in `WarpMap::places` of where the active lanes are.
};

struct ResidentBlock {
    KernelId kernel{};
    BlockIdx block;
    int device = 0;
    int sm = 0;
    std::vector<ResidentWarp> warps;
};

struct WarpMap {
    std::vector<Kernel> kernels;
    std::vector<SourcePlace> places;
    std::vector<ResidentBlock> blocks; ///< They are sorted by kernel, and then by position in the grid.
};

struct LaneFacts {
    unsigned lane = 0;
    ThreadIdx thread;
    LaneState state = LaneState::Exited;
    std::uint64_t address = 0;
    SourcePlace place;
    std::string exception;
};

/// How far a launch has come. Blocks start in order, so each block before the last resident one is resident or done.
struct GridProgress {
    std::uint64_t resident = 0;
    std::uint64_t started = 0;
    std::optional<Extent> clusterDim;
};

enum class DebugLevel { None, Lines, Full };

struct Resources {
    struct Module {
        std::string name; ///< The module's main source file, or else its first function.
        DebugLevel debugLevel = DebugLevel::None;
        std::vector<std::string> kernels;
        std::uint64_t size = 0;
        bool hasProbes = false;
    };

    struct Context {
        std::uint64_t id = 0;
        std::string state;
        std::vector<Module> modules; ///< The modules with the most debug information come first.
    };

    struct Device {
        int number = 0;
        std::string name;
        std::string architecture;
        unsigned sms = 0;
        unsigned busySms = 0;
        unsigned warpsPerSm = 0;
        std::vector<Context> contexts;
    };

    std::vector<Device> devices;
};

} // namespace warpglass
