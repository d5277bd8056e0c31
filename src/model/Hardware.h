#pragma once

#include "model/Stop.h"

/// What is on the GPU at a stop: its warps and their lanes, and the devices, contexts and modules.
namespace warpglass {

/// The most telling of what holds for a warp.
enum class WarpState { Running, Diverged, AtBarrier, AtBreakpoint, Faulted };

struct ResidentWarp {
    unsigned index = 0; ///< In its block.
    WarpState state = WarpState::Running;
    std::uint32_t active = 0; ///< Masks of lanes. Those in neither have exited.
    std::uint32_t inactive = 0;
    unsigned place = 0; ///< Of its active lanes, in `WarpMap::places`.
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
    std::vector<ResidentBlock> blocks; ///< By kernel, and then in the grid's order.
};

struct LaneFacts {
    unsigned lane = 0;
    ThreadIdx thread;
    LaneState state = LaneState::Exited;
    std::uint64_t address = 0;
    SourcePlace place;
    std::string exception;
};

/// How far a launch has come. Blocks start in order, so those before the last that are not resident have ended.
struct GridProgress {
    std::uint64_t resident = 0;
    std::uint64_t started = 0;
    std::optional<Extent> clusterDim;
};

enum class DebugLevel { None, Lines, Full };

struct Resources {
    struct Module {
        std::string name; ///< Its main source, or else its first function.
        DebugLevel debugLevel = DebugLevel::None;
        std::vector<std::string> kernels;
        std::uint64_t size = 0;
        bool hasProbes = false;
    };

    struct Context {
        std::uint64_t id = 0;
        std::string state;
        std::vector<Module> modules; ///< Those with the most debug information first.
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
