#pragma once

#include "base/Progress.h"
#include "base/Release.h"
#include "binary/DeviceVariables.h"
#include "binary/Instructions.h"
#include "engine/Interface.h"
#include "model/BuiltSource.h"
#include "model/Memory.h"
#include "model/Values.h"
#include "model/Warps.h"
#include "platform/Files.h"
#include "platform/ProcessTable.h"

#include <span>

namespace warpglass::engine {

struct Device {
    Release capability;
    std::string busId; ///< Without its domain.
};

/// The selected thread and frame, in which everything is read. Whatever reads in another puts the selection back.
class Threads : public Interface {
public:
    virtual const Selection& selection() const = 0;
    virtual Status selectGpu(const GpuThread& thread) = 0;
    virtual Status selectLane(WarpSlot slot, unsigned lane) = 0;
    virtual Status selectHost(int thread) = 0;
    virtual Status selectFrame(int level) = 0;
    /// The innermost frames of the selected thread, up to a limit that only runaway recursion reaches.
    virtual Result<std::vector<Frame>> stack() = 0;
    /// The number of frames from the selected one to the outermost, both included.
    virtual Result<int> depth() = 0;
    virtual Result<std::vector<HostThread>> hostThreads() = 0;
};

/// The kernels and warps on the GPU.
class GpuState : public Interface {
public:
    virtual Result<std::vector<Kernel>> kernels() = 0;
    virtual Result<Kernel> kernel(KernelId id) = 0;
    /// The driver's number for a launch, which its threads have in `%gridid`.
    virtual Result<std::uint64_t> gridOf(KernelId id) = 0;
    virtual Result<bool> hasGrid(std::uint64_t grid) = 0;
    /// Those that the program can use, with the one that it is using first.
    virtual Result<std::vector<Device>> devices() = 0;
    /// The living warps of a thread's block, in order.
    virtual Result<std::vector<Warp>> warpsOfBlock(const LaneFocus& gpuFocus) = 0;
    virtual Result<Warp> warpOf(const LaneFocus& gpuFocus) = 0;
    /// Every resident warp, by kernel, block and index. The pointer holds until the program runs on.
    virtual Result<const std::vector<Warp>*> allWarps() = 0;
    /// For each of these. Empty where that is not known.
    virtual Result<std::vector<Branches>> branchesOf(const std::vector<Warp>& warps) = 0;
    /// One for each thread that it was launched with, and without their places.
    virtual Result<std::vector<LaneFacts>> lanesOf(const Warp& warp) = 0;
    virtual Result<GridProgress> progressOf(const Kernel& kernel) = 0;
    /// With their contexts, and without those's modules.
    virtual Result<Resources> resources() = 0;
};

/// Variables in the selected thread and frame. Each is known by its expression alone.
class Variables : public Interface {
public:
    virtual Result<std::vector<Variable>> locals() = 0;
    /// The names of the locals that each thread has for itself, without the parameters.
    virtual Result<std::vector<std::string>> ownLocals() = 0;
    /// A bad expression is no error: its variable says what is wrong.
    virtual Result<std::vector<Variable>> describe(const std::vector<std::string>& expressions) = 0;
    virtual Result<std::vector<Variable>> children(const PageRequest& page) = 0;
    virtual Result<Value> evaluate(const std::string& expression) = 0;
    virtual Status assign(const std::string& expression, const std::string& value) = 0;
};

/// Expressions and registers in many lanes at once.
class Lanes : public Interface {
public:
    struct Wanted {
        Warp warp;
        LaneMask lanes = 0;
    };

    /// The frame to read in each lane, so that a name means the same variable in all of them.
    struct FrameChoice {
        std::string function;     ///< Empty for any.
        std::optional<int> depth; ///< As `Threads::depth`, which tells recursive calls apart. Else the innermost.
    };

    /// Rewrites a user's expressions into what `read` takes, going by the selected thread.
    virtual Result<std::vector<std::string>> prepare(const std::vector<std::string>& expressions) = 0;
    /// One row for each wanted lane, in order.
    virtual Result<std::vector<LaneRow>>
    read(const std::vector<Wanted>& wanted, const std::vector<std::string>& expressions, const FrameChoice& choice) = 0;
    /// What the kernel's parameters hold in one lane, with no expressions. The selection is put back.
    /// Nothing while the lane is in the kernel's prologue, which is still copying them to their places.
    virtual Result<std::optional<std::vector<Variable>>> kernelArguments(WarpSlot slot, unsigned lane) = 0;
    /// Lifts or restores the limits at which arrays and strings are cut short.
    virtual Status setWhole(bool whole) = 0;
    /// Those of the selected thread, or with a warp, of each of its lanes. On the GPU they are the innermost frame's.
    virtual Result<std::vector<Register>> registers(const std::optional<Warp>& warp) = 0;
};

/// The program's memory as bytes. What cannot be reached is an error of kind `BadInput`.
class Memory : public Interface {
public:
    /// Of an integer or a pointer.
    virtual Result<std::uint64_t> numberOf(std::string_view expression) = 0;
    /// The address is an expression, so that it can name a symbol.
    virtual Result<std::string> readGlobal(std::string_view address, std::uint64_t size) = 0;
    /// In words of four bytes.
    virtual Status writeGlobal(std::string_view address, std::string_view bytes) = 0;
    /// Shared and local memory are the selected thread's. Call `StopReader::checkReach` first.
    virtual Result<std::string> read(MemorySpace space, std::uint64_t address, std::uint64_t size) = 0;
    virtual Status write(MemorySpace space, std::uint64_t address, std::string_view bytes) = 0;
    /// For each address, whether its byte can be read.
    virtual Result<std::vector<bool>> canRead(MemorySpace space, const std::vector<std::uint64_t>& addresses) = 0;
    /// The host's address ranges. There are none in a dump.
    virtual Result<std::vector<platform::Mapping>> mappings() = 0;
};

/// The instructions and the source lines at addresses.
class Code : public Interface {
public:
    /// The whole function that holds an address. Empty when it cannot be disassembled. This can take half a second.
    virtual Result<std::vector<Instruction>> functionAt(std::uint64_t address) = 0;
    /// For each address, its line and then the lines that it was inlined at. None is empty.
    virtual Result<std::vector<std::vector<SourcePlace>>> placesAt(std::span<const std::uint64_t> addresses) = 0;
    /// The same function with its source lines and PTX, or its `problem`. The pointer holds until the next call.
    virtual Result<const Disassembly*> disassemble(std::uint64_t address) = 0;
};

/// The device modules that are loaded.
class Modules : public Interface {
public:
    struct Located {
        platform::Path module; ///< Empty for host code.
        binary::Spot spot;
        bool isGone = false; ///< The code has been unloaded, as it is when the program ends.
        bool hadFile = false;
    };

    struct Facts {
        bool hasSpoiltFrames = false; ///< The fault that `binary/FrameRepair.h` describes.
        bool prints = false;
        std::vector<BuiltSource> sources; ///< Only the first time, and not for a module that has probes.
    };

    struct Loaded {
        std::uint64_t context = 0;
        Resources::Module summary;
        std::vector<binary::DeviceVariable> variables;
    };

    /// It works while the program runs.
    /// The function's name tells apart modules that were at the same address one after the other.
    virtual Result<Located> locate(std::uint64_t address, const std::string& function) = 0;
    /// The `module` of `locate`.
    virtual Result<platform::Path> fileAt(std::uint64_t address, const std::string& function) = 0;
    /// Its section is empty for host code.
    virtual Result<binary::Spot> spotAt(std::uint64_t address) = 0;
    /// The bus id of the GPU that a module is on, without its domain; empty when that is not known.
    virtual Result<std::string> busIdOf(const platform::Path& module) = 0;
    virtual Result<Facts> factsOf(const Frame& frame) = 0;
    /// The pointers hold until the next call.
    virtual Result<std::vector<const Loaded*>> loaded() = 0;
};

/// Reads a program at a stop. Everything in `src/inspect` is written over this, so it serves every engine.
class StopReader : public Interface {
public:
    virtual Threads& threads() = 0;
    virtual GpuState& gpu() = 0;
    virtual Variables& variables() = 0;
    virtual Lanes& lanes() = 0;
    virtual Memory& memory() = 0;
    virtual Code& code() = 0;
    virtual Modules& modules() = 0;

    /// The memory that an expression leads to. One that leads nowhere is an error of kind `BadInput`.
    virtual Result<MemoryPlace> placeOf(const std::string& expression, std::optional<MemorySpace> space) = 0;
    /// Refuses a kind of memory that the selected thread has no way to.
    virtual Status checkReach(MemorySpace space) = 0;
    /// The whole value of a large array, where the engine has a quicker way to it than `Variables::evaluate`.
    virtual Result<std::optional<Value>> readLargeArray(const std::string& expression, Supervisor& supervisor) = 0;
};

} // namespace warpglass::engine
