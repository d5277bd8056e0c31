#pragma once

#include "binary/Inlines.h"
#include "engine/StopReader.h"
#include "engines/cudagdb/MiChannel.h"
#include "model/Hardware.h"
#include "model/Stop.h"

#include <map>
#include <set>

namespace warpglass::cudagdb {

/// The loaded device modules. cuda-gdb keeps a copy of each cubin in a file for as long as its module is loaded.
class GdbModules final : public engine::Modules {
public:
    explicit GdbModules(MiChannel& channel) : m_channel(channel) {}

    Result<Located> locate(std::uint64_t address, const std::string& function) override;
    Result<platform::Path> fileAt(std::uint64_t address, const std::string& function) override;
    Result<binary::CodeOffset> codeOffsetAt(std::uint64_t address) override;

    Result<std::vector<SourcePlace>> inlineChainAt(const Frame& frame, bool isCaller) override;
    Result<std::string> busIdOf(const platform::Path& module) override;
    Result<Facts> factsOf(const Frame& frame) override;
    Result<std::vector<BuiltSource>> newSourcesOf(const Frame& frame) override;
    Result<std::vector<const Loaded*>> loaded() override;

    /// Returns how many registers each thread of the frame's kernel has, or nothing if its module does not record that.
    Result<std::optional<unsigned>> registersOf(const Frame& kernel);

private:
    /// One module's file, with what has been read from it.
    struct Opened {
        platform::Path module;
        std::unique_ptr<platform::MappedFile> file;
        binary::Elf cubin; ///< Empty when the file cannot be read.
        std::optional<binary::Inlines> inlines;
    };

    Result<Located> querySymbol(std::uint64_t address);
    /// Opens a module's file, which stays open until another module is asked for.
    Opened& open(const platform::Path& module);

    MiChannel& m_channel;
    std::map<std::pair<std::uint64_t, std::string>, Located> m_located;
    std::map<platform::Path, Facts> m_facts;
    std::set<platform::Path> m_withListedSources;
    std::map<platform::Path, Loaded> m_loaded;
    std::map<std::pair<platform::Path, std::string>, std::optional<unsigned>> m_registers;
    Opened m_opened;
};

} // namespace warpglass::cudagdb
