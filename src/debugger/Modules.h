#pragma once

#include "binary/DeviceVariables.h"
#include "binary/Inlines.h"
#include "binary/Instructions.h"
#include "core/BuiltSource.h"
#include "core/Hardware.h"
#include "core/Stop.h"
#include "os/Files.h"

#include <map>

namespace warpglass::debugger {

class MiChannel;

/// The device modules that are loaded. cuda-gdb keeps a copy of each cubin in a file, for as long as it is.
class Modules {
public:
    explicit Modules(MiChannel& channel) : m_channel(channel) {}

    struct Located {
        os::Path module; ///< Empty for host code.
        binary::Spot spot;
        bool isGone = false; ///< The code has been unloaded, as it is when the program ends.
        bool hadFile = false;
    };

    /// It works while the program runs.
    /// The function's name tells apart modules that were at the same address one after the other.
    Result<Located> locate(std::uint64_t address, const std::string& function);

    /// The `module` of `locate`.
    Result<os::Path> fileAt(std::uint64_t address, const std::string& function);

    /// Its section is empty for host code.
    Result<binary::Spot> spotAt(std::uint64_t address);

    /// See `binary::Inlines`. Empty where the module does not tell.
    Result<std::vector<SourcePlace>> inlineChainAt(const Frame& frame);

    /// The bus id of the GPU that a module is on, without its domain; empty when cuda-gdb does not tell.
    Result<std::string> busIdOf(const os::Path& module);

    struct Facts {
        bool hasSpoiltFrames = false; ///< The fault that `binary/FrameRepair.h` describes.
        bool prints = false;
        std::vector<BuiltSource> sources; ///< Only the first time, and not for a module that has probes.
    };
    Result<Facts> factsOf(const Frame& frame);

    struct Loaded {
        std::uint64_t context = 0;
        Resources::Module summary;
        std::vector<binary::DeviceVariable> variables;
    };

    /// The pointers hold until the next call.
    Result<std::vector<const Loaded*>> loaded();

    /// How many registers each thread has, in the kernel whose frame this is. Nothing when its module does not tell.
    Result<std::optional<unsigned>> registersOf(const Frame& kernel);

private:
    /// One module's file, with what has been read from it.
    struct Opened {
        os::Path module;
        std::unique_ptr<os::MappedFile> file;
        binary::Elf cubin; ///< Empty when the file cannot be read.
        std::optional<binary::Inlines> inlines;
    };

    Result<Located> ask(std::uint64_t address);
    /// It stays open until another is asked for.
    Opened& open(const os::Path& module);

    MiChannel& m_channel;
    std::map<std::pair<std::uint64_t, std::string>, Located> m_located;
    std::map<os::Path, Facts> m_facts;
    std::map<os::Path, Loaded> m_loaded;
    std::map<std::pair<os::Path, std::string>, std::optional<unsigned>> m_registers;
    Opened m_opened;
};

} // namespace warpglass::debugger
