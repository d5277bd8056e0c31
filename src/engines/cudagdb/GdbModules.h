#pragma once

#include "binary/DeviceVariables.h"
#include "binary/Inlines.h"
#include "binary/Instructions.h"
#include "engine/StopReader.h"
#include "model/BuiltSource.h"
#include "model/Hardware.h"
#include "model/Stop.h"
#include "platform/Files.h"

#include <map>

namespace warpglass::cudagdb {

class MiChannel;

/// The device modules that are loaded. cuda-gdb keeps a copy of each cubin in a file, for as long as it is.
class GdbModules final : public engine::Modules {
public:
    explicit GdbModules(MiChannel& channel) : m_channel(channel) {}

    Result<Located> locate(std::uint64_t address, const std::string& function) override;

    Result<platform::Path> fileAt(std::uint64_t address, const std::string& function) override;

    Result<binary::Spot> spotAt(std::uint64_t address) override;

    /// See `binary::Inlines`. Empty where the module does not tell.
    Result<std::vector<SourcePlace>> inlineChainAt(const Frame& frame);

    Result<std::string> busIdOf(const platform::Path& module) override;

    Result<Facts> factsOf(const Frame& frame) override;

    Result<std::vector<const Loaded*>> loaded() override;

    /// How many registers each thread has, in the kernel whose frame this is. Nothing when its module does not tell.
    Result<std::optional<unsigned>> registersOf(const Frame& kernel);

private:
    /// One module's file, with what has been read from it.
    struct Opened {
        platform::Path module;
        std::unique_ptr<platform::MappedFile> file;
        binary::Elf cubin; ///< Empty when the file cannot be read.
        std::optional<binary::Inlines> inlines;
    };

    Result<Located> ask(std::uint64_t address);
    /// It stays open until another is asked for.
    Opened& open(const platform::Path& module);

    MiChannel& m_channel;
    std::map<std::pair<std::uint64_t, std::string>, Located> m_located;
    std::map<platform::Path, Facts> m_facts;
    std::map<platform::Path, Loaded> m_loaded;
    std::map<std::pair<platform::Path, std::string>, std::optional<unsigned>> m_registers;
    Opened m_opened;
};

} // namespace warpglass::cudagdb
