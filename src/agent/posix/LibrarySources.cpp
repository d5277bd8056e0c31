#include "agent/posix/LibrarySources.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/LineTable.h"
#include "binary/Program.h"
#include "platform/CommandOutput.h"
#include "platform/Files.h"

namespace warpglass::agent {
namespace {

enum class FileRole { Program, Library };

void addSourcesOf(const platform::Path& path, FileRole role, std::set<std::string>& files) {
    const auto file = platform::MappedFile::open(path, "program");
    const auto elf = binary::readElf(file ? (*file)->bytes() : "");
    // NVIDIA's libraries have no line table, and reading their device code would take seconds.
    if (!elf || (role == FileRole::Library && elf->find(".debug_line") == nullptr))
        return;
    const auto table = binary::readLineTable(*elf);
    for (const auto& source : table.files)
        files.insert(platform::Path(source).lexically_normal().string());
    if (const auto program = binary::readProgram((*file)->bytes(), binary::Detail::Modules)) {
        for (const auto& source : program->deviceSources())
            files.insert(source.file);
    }
    std::erase_if(files, [](const std::string& each) { return each.empty() || isGeneratedSource(each); });
}

} // namespace

std::set<std::string> sourcesOfExecutable(const Launch& launch) {
    std::set<std::string> files;
    addSourcesOf(launch.program, FileRole::Program, files);
    return files;
}

Result<std::set<std::string>> sourcesOfLibraries(Agent& agent, const Launch& launch) {
    platform::Command command{.arguments = {platform::findOnPath("ldd").value_or("ldd").string(), launch.program},
                              .cwd = launch.cwd};
    if (const auto path = launch.env.find("LD_LIBRARY_PATH"); path != launch.env.end())
        command.env.insert(*path);
    WG_TRY(ends, platform::capture(agent.loop(), agent.reporter(), {command}, std::chrono::seconds(10)));
    std::set<std::string> files;
    for (const auto line : split(ends.front().output, '\n')) {
        if (const auto library = between(line, " => ", " (0x"))
            addSourcesOf(platform::Path(launch.cwd) / *library, FileRole::Library, files);
    }
    return files;
}

} // namespace warpglass::agent
