#pragma once

#include "engines/cudagdb/Substitutions.h"
#include "model/Halt.h"
#include "platform/Files.h"
#include "probes/LoadedModule.h"

namespace warpglass::cudagdb {

class MiChannel;
class GdbModules;

/// Decides what each name in an expression may mean in device code.
///
/// cuda-gdb reads a variable wherever the debug information puts it, which can be a register that this thread never
/// wrote, and it takes any symbol of the host for a name that the kernel does not have.
class KernelNames {
public:
    KernelNames(MiChannel& channel, GdbModules& modules) : m_channel(channel), m_modules(modules) {}

    /// `frame` is one on the GPU, and need not be the selected one.
    Result<Substitutions> substitutionsAt(const Frame& frame, const std::vector<std::string>& expressions);
    /// Whether cuda-gdb's value is right for a local that `hidden` inner ones of the same name hide.
    Result<bool> isHiddenLocalSure(const Frame& frame, const std::string& name, std::size_t hidden);
    /// Why cuda-gdb cannot test a condition at a location in device code; empty when no reason is known.
    /// It works while the program runs.
    Result<std::string> objectionToCondition(const CodeLocation& location, const std::string& condition);

    /// Defines as macros the functions that a probe can test, as cuda-gdb cannot call any in a kernel.
    static std::vector<std::string> startCommands();

private:
    enum class HostMeaning { Unknown, Harmless, Unrelated };

    /// What has been learnt of one module.
    struct Module {
        platform::Path path;
        std::unique_ptr<platform::MappedFile> file;
        binary::Elf cubin; ///< Empty when the file cannot be read.
        std::optional<probes::LoadedModule> code;
        std::map<std::tuple<binary::Spot, std::string, int, bool, std::string>, probes::NameVerdict> verdicts;
        unsigned sourcesRevision = 0; ///< That of `SourceTexts` when the verdicts were reached.
        std::map<std::string, HostMeaning> hostMeanings;
        std::map<std::pair<binary::Spot, std::string>, std::string> pointerCasts;
    };

    struct Place {
        Module* module = nullptr; ///< Null when its file cannot be read.
        binary::Spot spot;
        Frame frame;
    };

    Result<Place> placeOf(const Frame& frame);
    static const probes::NameVerdict& verdictOn(const Place& place, std::string_view name);
    Result<HostMeaning> hostMeaningOf(const Place& place, const std::string& name);
    Result<std::string> genericCastFor(const Place& place, const std::string& pointer);
    Result<bool> isConstantOfModule(const Module& module, const std::string& name);

    MiChannel& m_channel;
    GdbModules& m_modules;
    std::vector<std::unique_ptr<Module>> m_recent; ///< The one that was used last is at the back.
};

} // namespace warpglass::cudagdb
