#include "engine/ProgramFiles.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/FrameRepair.h"
#include "binary/Pe.h"
#include "platform/Unpack.h"

namespace warpglass::engine {
namespace {

Error withPath(const std::string& path, const Error& error) {
    return error.kind == ErrorKind::Cancelled ? error : Error{error.kind, concat(path, " ", error.message)};
}

/// Looks for a relative path in the current folder, then in the program's working folder, then on `PATH`.
platform::Path locateProgram(const Launch& launch) {
    auto nearby = platform::absolute(launch.program);
    if (platform::exists(nearby))
        return nearby;
    if (auto inWorkingFolder = platform::absolute(platform::Path(launch.cwd) / launch.program);
        platform::exists(inWorkingFolder))
        return inWorkingFolder;
    return contains(launch.program, "/") ? nearby : platform::findOnPath(launch.program).value_or(nearby);
}

} // namespace

Result<CheckedLaunch> checkLaunch(Launch launch) {
    if (launch.program.empty())
        return badInput("No program was given.");
    const auto program = locateProgram(launch);
    WG_TRY(file, platform::MappedFile::open(program, "program"));
    const bool isScript = file->bytes().starts_with("#!");
    // A script named like Python is a shim, such as pyenv's. The interpreter that it starts is the one to debug.
    if (isScript && launch.follow.empty() && baseName(launch.program).starts_with("python"))
        launch.follow = baseName(launch.program);
    if (isScript && !launch.follow.empty()) {
        // The checks and the tools accept only executables, so a shell runs the script.
        launch.args.insert(launch.args.begin(), {"-c", R"(exec "$0" "$@")", program});
        launch.program = "/bin/sh";
        return checkLaunch(std::move(launch));
    }
    const auto facts = binary::checkProgram(file->bytes());
    if (!facts)
        return withPath(program, facts.error());
    if (!platform::isExecutableFile(program))
        return badInput(concat("The program ", program.native(), " may not be executed. Run chmod +x on it."));
    launch.cwd = platform::absolute(launch.cwd.empty() ? "." : launch.cwd);
    // Programs print argv[0] and find their files by it, so the typed path is kept if it works from their folder.
    if (contains(launch.program, "/") && platform::absolute(platform::Path(launch.cwd) / launch.program) == program)
        launch.typedProgram = launch.program;
    launch.program = program;

    if (!platform::isFolder(launch.cwd))
        return badInput(concat("The working folder ", launch.cwd, " does not exist."));
    for (const auto& entry : launch.env)
        WG_CHECK(checkEnvironmentName(entry.first));
    return CheckedLaunch{std::move(launch), *facts};
}

Result<binary::Program> readProgram(const Launch& launch, binary::Detail detail) {
    const auto path = locateProgram(launch);
    WG_TRY(file, platform::MappedFile::open(path, "program"));
    auto program = binary::readProgram(file->bytes(), detail);
    if (program && (program->forWindows || program->is32Bit))
        return program;
    if (const auto checked = binary::checkProgram(file->bytes()); !checked && !binary::isPe(file->bytes()))
        return withPath(path, checked.error());
    return program ? std::move(program) : withPath(path, program.error());
}

Result<platform::Path> prepareDump(const std::string& path, const platform::Path& scratch, Supervisor& supervisor) {
    const auto copy = scratch / "copy.nvcudmp";
    auto dump = platform::absolute(path);
    WG_TRY(file, platform::MappedFile::open(dump, "dump"));
    if (platform::isCompressed(file->bytes())) {
        dump = copy;
        if (const auto unpacked = platform::unpack(file->bytes(), dump, supervisor, binary::leastSizeOfDump); !unpacked)
            return withPath(path, unpacked.error());
        auto plain = platform::MappedFile::open(dump, "dump");
        if (!plain)
            return badInput(concat(path, " is not a GPU core dump: it unpacks to nothing."));
        file = std::move(*plain);
    }
    if (const auto checked = binary::checkDump(file->bytes()); !checked)
        return withPath(path, checked.error());
    const auto repairs = binary::dumpRepairs(file->bytes());
    if (!repairs.empty() && dump != copy)
        WG_CHECK(platform::writeFile(dump = copy, file->bytes()));
    for (const auto& patch : repairs)
        WG_CHECK(platform::writeInto(copy, patch.offset, patch.bytes));
    return dump;
}

} // namespace warpglass::engine
