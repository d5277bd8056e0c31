#pragma once

#include "binary/Code.h"
#include "binary/FatBinary.h"
#include "model/BuiltSource.h"
#include "model/Hardware.h"

#include <set>

namespace warpglass::binary {

/// The device code that is loaded as one: that of a source file, or of all that were linked with -rdc.
struct DeviceModule {
    std::set<Architecture> architectures;
    DebugLevel debugLevel = DebugLevel::None;
    std::optional<Release> toolkit;
    std::vector<std::string> kernels;   ///< Symbols.
    std::vector<std::string> launchers; ///< Symbols of the kernels that launch kernels.
    Code code;                          ///< Empty for a module that has only PTX.
    std::vector<BuiltSource> sources;

    bool runsOn(const Release& gpu) const { return anyRunsOn(architectures, gpu); }
    bool hasPtx() const;
};

/// What a program's file tells, with no GPU and no debugger.
struct Program {
    bool forWindows = false;
    bool is32Bit = false;
    bool hasHostLines = false;
    std::vector<DeviceModule> modules; ///< Those with kernels.
    std::string damage;                ///< Why a part of the device code could not be read.
    Code host;

    std::vector<BuiltSource> deviceSources() const;
};

enum class Detail { Modules, WithHostCode };

/// Takes a Linux or Windows executable, or a library. Errors are worded to follow the file's name.
Result<Program> readProgram(std::string_view bytes, Detail detail);

/// The release that has made a cubin or PTX, if it says.
std::optional<Release> toolkitOf(std::string_view image);

DebugLevel debugLevelOf(const Elf& cubin);

/// The names of the kernels in a cubin that launch kernels.
std::vector<std::string> launchersIn(const Elf& cubin);

std::vector<std::string> readableNames(const std::vector<std::string>& symbols);

} // namespace warpglass::binary
