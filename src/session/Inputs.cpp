#include "session/Inputs.h"

#include "binary/FrameRepair.h"
#include "binary/Pe.h"
#include "core/SourcePath.h"
#include "core/Text.h"
#include "os/Unpack.h"

namespace warpglass::session {
namespace {

Error about(const std::string& path, const Error& error) {
    return error.kind == ErrorKind::Cancelled ? error : Error{error.kind, concat(path, " ", error.message)};
}

/// A relative path is looked for from where the user is, then from the program's working folder, then on `PATH`.
os::Path locateProgram(const Launch& launch) {
    auto nearby = os::absolute(launch.program);
    if (os::exists(nearby))
        return nearby;
    if (auto inWorkingFolder = os::absolute(os::Path(launch.cwd) / launch.program); os::exists(inWorkingFolder))
        return inWorkingFolder;
    return contains(launch.program, "/") ? nearby : os::findOnPath(launch.program).value_or(nearby);
}

/// The checks and the tools take only executables.
Launch throughShell(Launch launch, const os::Path& script) {
    launch.args.insert(launch.args.begin(), {"-c", R"(exec "$0" "$@")", script});
    launch.program = "/bin/sh";
    return launch;
}

} // namespace

Result<CheckedLaunch> checkLaunch(Launch launch) {
    if (launch.program.empty())
        return badInput("No program was given.");
    const auto program = locateProgram(launch);
    WG_TRY(file, os::MappedFile::open(program, "program"));
    const bool isScript = file->bytes().starts_with("#!");
    // A shim, as from pyenv.
    if (isScript && launch.follow.empty() && baseName(launch.program).starts_with("python"))
        launch.follow = baseName(launch.program);
    if (isScript && !launch.follow.empty())
        return checkLaunch(throughShell(std::move(launch), program));
    const auto facts = binary::checkProgram(file->bytes());
    if (!facts)
        return about(program, facts.error());
    if (!os::isExecutableFile(program))
        return badInput(concat("The program ", program.native(), " may not be executed. Run chmod +x on it."));
    launch.cwd = os::absolute(launch.cwd.empty() ? "." : launch.cwd);
    // Programs print that name, and find their files by it. So it is kept where it leads to the program from there.
    if (contains(launch.program, "/") && os::absolute(os::Path(launch.cwd) / launch.program) == program)
        launch.typedProgram = launch.program;
    launch.program = program;

    if (!os::isFolder(launch.cwd))
        return badInput(concat("The working folder ", launch.cwd, " does not exist."));
    for (const auto& entry : launch.env)
        WG_CHECK(checkEnvironmentName(entry.first));
    return CheckedLaunch{std::move(launch), *facts};
}

Result<binary::Program> readProgram(const Launch& launch, binary::Detail detail) {
    const auto path = locateProgram(launch);
    WG_TRY(file, os::MappedFile::open(path, "program"));
    auto program = binary::readProgram(file->bytes(), detail);
    if (program && (program->forWindows || program->is32Bit))
        return program;
    if (const auto checked = binary::checkProgram(file->bytes()); !checked && !binary::isPe(file->bytes()))
        return about(path, checked.error());
    return program ? std::move(program) : about(path, program.error());
}

Result<os::Path> prepareDump(const std::string& path, const os::Path& scratch, Supervisor& supervisor) {
    const auto copy = scratch / "copy.nvcudmp";
    auto dump = os::absolute(path);
    WG_TRY(file, os::MappedFile::open(dump, "dump"));
    if (os::isCompressed(file->bytes())) {
        dump = copy;
        if (const auto unpacked = os::unpack(file->bytes(), dump, supervisor, binary::leastSizeOfDump); !unpacked)
            return about(path, unpacked.error());
        auto plain = os::MappedFile::open(dump, "dump");
        if (!plain)
            return badInput(concat(path, " is not a GPU core dump: it unpacks to nothing."));
        file = std::move(*plain);
    }
    if (const auto checked = binary::checkDump(file->bytes()); !checked)
        return about(path, checked.error());
    const auto repairs = binary::dumpRepairs(file->bytes());
    if (!repairs.empty() && dump != copy)
        WG_CHECK(os::writeFile(dump = copy, file->bytes()));
    for (const auto& patch : repairs)
        WG_CHECK(os::writeInto(copy, patch.offset, patch.bytes));
    return dump;
}

} // namespace warpglass::session
