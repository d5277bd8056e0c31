#pragma once

#include "binary/Code.h"
#include "binary/FatBinary.h"
#include "model/BuiltSource.h"
#include "model/Hardware.h"

namespace warpglass::binary {

/// Device code that is loaded as a unit: that of one source file, or of all the files that were linked with -rdc.
struct DeviceModule {
    std::set<Architecture> architectures;
    DebugLevel debugLevel = DebugLevel::None;
    std::optional<Release> toolkit;
    std::vector<std::string> kernels;   ///< The symbols of all its kernels.
    std::vector<std::string> launchers; ///< Symbols of the kernels that launch kernels.
    Code code;                          ///< Empty for a module that has only PTX.
    std::vector<BuiltSource> sources;

    bool runsOn(const Release& gpu) const { return anyRunsOn(architectures, gpu); }
    bool hasPtx() const;
};

/// What can be learned from a program's file, without a GPU or a debugger.
struct Program {
    bool forWindows = false;
    bool is32Bit = false;
    bool hasHostLines = false;
    std::vector<DeviceModule> modules; ///< Only the modules that have kernels.
    std::string damage;                ///< Why a part of the device code could not be read.
    Code host;

    std::vector<BuiltSource> deviceSources() const;
};

enum class Detail { Modules, WithHostCode };

/// Reads a Linux or Windows executable, or a library. An error's message follows the file's name in a sentence.
Result<Program> readProgram(std::string_view bytes, Detail detail);

/// Returns the CUDA release that built a cubin or PTX, if the image records it.
std::optional<Release> toolkitOf(std::string_view image);

DebugLevel debugLevelOf(const Elf& cubin);

/// Returns the readable names of the kernels in a cubin that launch other kernels.
std::vector<std::string> launchersIn(const Elf& cubin);

std::vector<std::string> readableNames(const std::vector<std::string>& symbols);

} // namespace warpglass::binary
