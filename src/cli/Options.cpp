#include "cli/Options.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "base/Version.h"
#include "cli/Configured.h"
#include "client/Strings.h"

#include <CLI/CLI.hpp>
#include <QDir>

namespace warpglass::cli {
namespace {

/// The options as typed, where they need more checking than CLI11 does.
struct Typed {
    Options options;
    std::vector<std::string> breakpoints;
    std::vector<std::string> writes;
    std::optional<std::string> capture;
    std::string pass = "first";
    std::string blocks;
    bool noProbes = false;
    std::vector<std::string> environment;
    std::optional<std::string> focus;
    std::optional<unsigned> launch;
    std::optional<unsigned> gpu;
    std::string scope = "thread";
    std::optional<std::string> target;
    std::string sshCommand;
    std::vector<std::string> sshOptions;
    std::string prefix;
    std::string tool = "memcheck";
    std::optional<std::string> config;
    bool isTrusted = false;
};

void addRepeated(CLI::App& app, const char* name, std::vector<std::string>& values, const char* type,
                 const char* help) {
    // Not bound to the vector: CLI11 would split a value in square brackets at its commas.
    app.add_option(
           name,
           [&values](const CLI::results_t& results) {
               values.insert(values.end(), results.begin(), results.end());
               return true;
           },
           help)
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void addCommon(CLI::App& app, Typed& typed) {
    app.add_flag("--json")->description("Print one JSON object in place of text");
    app.add_option("--source-dir", typed.options.sourceFolder, "Where to look for sources that have moved")
        ->type_name("DIR")
        ->check(CLI::ExistingDirectory.description(""));
    app.add_option("--cuda-gdb", typed.options.launch.cudaGdb, "The cuda-gdb to use")->type_name("PATH");
    app.add_option("--target", typed.target, "Where the program runs")
        ->type_name("local|wsl[:DISTRO]|ssh://[USER@]HOST[:PORT]");
    app.add_option("--ssh-command", typed.sshCommand, "The OpenSSH client to use")->type_name("CMD");
    addRepeated(app, "--ssh-option", typed.sshOptions, "KEY=VALUE", "An option for it; may be repeated");
    app.add_option("--prefix", typed.prefix, "A command to run the agent inside, such as srun")->type_name("CMD");
}

void addInspection(CLI::App& app, Typed& typed) {
    app.add_option("--focus", typed.focus, "The block and thread to read in")->type_name("BX,BY,BZ:TX,TY,TZ");
    app.add_flag("--grids", typed.options.grids, "List the grids on the GPU, each under its parent");
    app.add_flag("--threads", typed.options.threads, "Group all threads on the GPU by where they are");
    addRepeated(app, "--watch", typed.options.watches, "EXPR", "An expression to read; may be repeated");
    app.add_option("--scope", typed.scope, "Read in the focused thread (the default), its warp or its block")
        ->type_name("thread|warp|block")
        ->check(CLI::IsMember({"thread", "warp", "block"}).description(""));
}

CLI::Validator wholeFrom(unsigned least) {
    return {[least](const std::string& text) {
                const auto number = parseNumber<unsigned>(text);
                return number && *number >= least ? "" : concat(text, " is not a whole number from ", least);
            },
            ""};
}

void addBreakpoints(CLI::App& app, Typed& typed) {
    addRepeated(app, "--break", typed.breakpoints, "SPEC", "FILE:LINE or KERNEL, then optionally: if CONDITION");
}

void addGpuChoice(CLI::App& app, Typed& typed) {
    addRepeated(app, "--env", typed.environment, "NAME=VALUE", "A variable for the program; may be repeated");
    app.add_option("--gpu", typed.gpu, "Let the program see only this GPU")->type_name("INDEX")->check(wholeFrom(0));
    app.add_flag("--upload", typed.options.launch.upload, "Copy the program from this machine to the target first");
    app.add_flag("--debug-anyway", typed.options.launch.debugAnyway,
                 "Keep kernel breakpoints with dynamic parallelism on a GPU that drives a display");
}

void addProbes(CLI::App& run, Typed& typed) {
    addRepeated(run, "--watch-write", typed.writes, "EXPR", "Stop where a kernel writes this global or shared memory");
    auto* capture = run.add_option("--capture", typed.capture, "Record an expression at a line, in every thread")
                        ->type_name("'FILE:LINE EXPR'");
    auto* out = run.add_option("--out", typed.options.capturePath, "Where the capture goes; as CSV if it ends in .csv")
                    ->type_name("FILE.npy")
                    ->needs(capture);
    capture->needs(out);
    run.add_option("--pass", typed.pass, "Which of a thread's passes of the line is captured")
        ->type_name("first|last|N")
        ->needs(capture);
    run.add_option("--blocks", typed.blocks, "Capture only these blocks, counted with x fastest")
        ->type_name("FIRST-LAST")
        ->needs(capture);
    run.add_flag("--no-probes", typed.noProbes, "Load the kernels unchanged, and leave conditions to cuda-gdb");
}

void addProgram(CLI::App& app, Typed& typed) {
    app.add_option("--cwd", typed.options.launch.cwd, "The program's working folder")->type_name("DIR");
    addGpuChoice(app, typed);
    addCommon(app, typed);
    app.add_option("program", typed.options.launch.program, "After --, the program and its arguments")->type_name("");
}

void addRun(CLI::App& app, Typed& typed) {
    auto& run = *app.add_subcommand("run", "Run a program to its first stop, report, and end it");
    addBreakpoints(run, typed);
    addProbes(run, typed);
    run.add_option("--skip", typed.options.skip, "Pass this many stops, one a warp")
        ->type_name("N")
        ->check(wholeFrom(0));
    run.add_option("--launch", typed.launch, "Break and capture only in a kernel's N-th launch, from 1")
        ->type_name("N")
        ->check(wholeFrom(1));
    run.add_option("--pause-after", typed.options.pauseAfterSeconds, "Pause a program that has run this long")
        ->type_name("SECONDS");
    run.add_flag("--launches", typed.options.launch.listLaunches, "List the launches, at about 1 ms for each");
    run.add_option("--gdbserver", typed.options.launch.server.address, "A cuda-gdbserver that has the program")
        ->type_name("HOST:PORT");
    run.add_option("--sysroot", typed.options.launch.server.sysroot, "A copy of that machine's libraries")
        ->type_name("DIR");
    auto* config =
        run.add_option("--config", typed.config, "A launch.json, or Warpglass's settings")->type_name("FILE[:NAME]");
    run.add_flag("--trust", typed.isTrusted, "Also run the commands in it")->needs(config);
    run.add_option("--follow", typed.options.launch.follow, "Debug the program's child of this name")
        ->type_name("NAME");
    addInspection(run, typed);
    addProgram(run, typed);
}

void addTools(CLI::App& app, Typed& typed) {
    auto& trace = *app.add_subcommand("trace", "Run a program, and list its kernels, copies and failed calls");
    trace.add_option("--out", typed.options.tracePath, "Also write them as Chrome trace JSON")->type_name("FILE.json");
    addProgram(trace, typed);
    auto& check = *app.add_subcommand("check", "Run a program under Compute Sanitizer");
    check.add_option("--tool", typed.tool, "What it checks; memcheck by default")
        ->type_name("memcheck|racecheck|initcheck|synccheck");
    addProgram(check, typed);
}

void addCore(CLI::App& app, Typed& typed) {
    auto& core = *app.add_subcommand("core", "Open a GPU core dump and report");
    core.add_option("file", typed.options.launch.dump, "The dump: plain, or compressed with xz, gzip or zstd")
        ->type_name("");
    addInspection(core, typed);
    addCommon(core, typed);
}

void addAttach(CLI::App& app, Typed& typed) {
    auto& attach = *app.add_subcommand("attach", "Attach to a running process, report, and leave it running");
    attach.add_option("pid", typed.options.launch.processId, "The process's number")
        ->type_name("")
        ->required()
        ->check(wholeFrom(1));
    addInspection(attach, typed);
    addCommon(attach, typed);
}

void addDoctor(CLI::App& app, Typed& typed) {
    auto& doctor = *app.add_subcommand("doctor", "Check the target, a program and its breakpoints, without running it");
    doctor.add_option("program", typed.options.launch.program, "The program to check")->type_name("");
    addBreakpoints(doctor, typed);
    doctor.add_flag("--self-test", typed.options.selfTest,
                    "Also stop in a kernel of Warpglass's own, and in its child");
    addGpuChoice(doctor, typed);
    addCommon(doctor, typed);
}

Result<FocusTarget> parseFocus(std::string_view text) {
    const auto halves = split(text, ':');
    const auto block = parseTriple<BlockTag>(halves.front());
    const auto thread = parseTriple<ThreadTag>(halves.back());
    if (halves.size() != 2 || !block || !thread)
        return badInput(concat("--focus takes BX,BY,BZ:TX,TY,TZ, not \"", text, "\"."));
    return FocusTarget{.block = block, .thread = thread};
}

Status checkOut(const std::string& path) {
    const QFileInfo out(qt(path));
    if (out.fileName().isEmpty() || out.isDir() || !out.dir().exists())
        return badInput(concat("--out must name a file in a folder that exists, not \"", path, "\"."));
    return Done{};
}

Status takeTool(Typed& typed) {
    auto& options = typed.options;
    const auto sanitizer = sanitizerNamed(typed.tool);
    if (!sanitizer)
        return badInput(concat("--tool takes memcheck, racecheck, initcheck or synccheck, not \"", typed.tool, "\"."));
    options.launch.tool = options.task == Task::Trace   ? Tool::Trace
                          : options.task == Task::Check ? *sanitizer
                                                        : Tool::Debugger;
    return options.tracePath.empty() ? Status(Done{}) : checkOut(options.tracePath);
}

/// Splits at the first blank that ends a place, as both a file's name and the expression may hold blanks and colons.
std::optional<std::pair<FileAndLine, std::string>> splitCapture(std::string_view spec) {
    spec = trim(spec);
    for (auto at = spec.find_first_of(" \t"); at != std::string_view::npos; at = spec.find_first_of(" \t", at + 1)) {
        if (const auto place = parseFileAndLine(spec.substr(0, at)))
            return std::pair(*place, std::string(trim(spec.substr(at))));
    }
    return std::nullopt;
}

Result<CaptureRequest> captureOf(const Typed& typed) {
    const auto parts = splitCapture(*typed.capture);
    if (!parts)
        return badInput(concat("--capture takes 'FILE:LINE EXPR', not \"", *typed.capture, "\"."));
    const auto& [place, expression] = *parts;
    const auto pass = typed.pass == "first"  ? 1
                      : typed.pass == "last" ? CaptureRequest::lastPass
                                             : parseNumber<unsigned>(typed.pass);
    if (!pass || (*pass == 0 && typed.pass != "last"))
        return badInput(concat("--pass takes first, last or a number from 1, not \"", typed.pass, "\"."));
    WG_TRY(blocks, parseRange(typed.blocks));
    CaptureRequest request{place.file, place.line, {expression}, *pass, typed.launch, blocks};
    WG_CHECK(validate(request));
    WG_CHECK(checkOut(typed.options.capturePath));
    return request;
}

Status takeProbes(Typed& typed) {
    for (const auto& expression : typed.writes) {
        typed.options.breakpoints.push_back(
            {.kind = BreakpointKind::Write, .launch = typed.launch, .expression = expression});
        WG_CHECK(validate(typed.options.breakpoints.back()));
    }
    if (typed.capture) {
        WG_TRY(capture, captureOf(typed));
        typed.options.launch.capture = std::move(capture);
    }
    typed.options.launch.probes = !typed.noProbes;
    return Done{};
}

Result<client::Target> targetOf(const Typed& typed) {
    WG_TRY(target, client::parseTarget(typed.target.value_or("local")));
    WG_TRY(prefix, splitArguments(typed.prefix));
    target.prefix = prefix;
    target.sshCommand = typed.sshCommand;
    target.sshOptions = typed.sshOptions;
    WG_CHECK(validate(target));
    return std::move(target);
}

Result<Options> interpret(Typed typed) {
    auto& options = typed.options;
    WG_TRY(target, targetOf(typed));
    options.target = std::move(target);
    if (!options.launch.server.address.empty())
        WG_CHECK(validate(options.launch.server));
    if (!typed.breakpoints.empty() && options.launch.program.empty() && !typed.config)
        return badInput("--break needs a program to look in.");
    for (const auto& spec : typed.breakpoints) {
        WG_TRY(breakpoint, parseBreakpoint(spec));
        breakpoint.launch = typed.launch;
        options.breakpoints.push_back(std::move(breakpoint));
    }
    WG_CHECK(takeProbes(typed));
    WG_CHECK(takeTool(typed));
    for (const auto& entry : typed.environment) {
        WG_TRY(variable, parseEnvironmentEntry(entry));
        options.launch.env[variable.first] = variable.second;
    }
    if (typed.focus) {
        WG_TRY(focus, parseFocus(*typed.focus));
        options.focus = focus;
    }
    constexpr double longestPause = 2'000'000;
    if (const auto seconds = options.pauseAfterSeconds; seconds && !(*seconds >= 0 && *seconds <= longestPause))
        return badInput("--pause-after takes a number of seconds from 0 to 2000000.");
    if (typed.gpu)
        options.launch.gpu = concat(*typed.gpu);
    options.scope = typed.scope == "warp"    ? LaneScope::Warp
                    : typed.scope == "block" ? LaneScope::Block
                                             : LaneScope::Thread;
    options.launch.echoInput = false;
    if (typed.config)
        WG_CHECK(applyConfiguration(options, *typed.config, typed.isTrusted, typed.target || !typed.prefix.empty()));
    return std::move(options);
}

/// What follows "--" is the program and its arguments, or the dump, and is never read as options.
Status takeOperands(const std::string& command, Typed& typed, std::vector<std::string> operands) {
    auto& options = typed.options;
    if (options.task == Task::Attach)
        return operands.empty() ? Status(Done{}) : badInput("attach takes one process.");
    const bool running = options.task != Task::Core;
    auto& subject = running ? options.launch.program : options.launch.dump;
    if (subject.empty() && !operands.empty()) {
        subject = operands.front();
        operands.erase(operands.begin());
    }
    if (subject.empty() && options.task != Task::Doctor && !typed.config)
        return badInput(
            running ? concat(command, " needs a program: warpglass-cli ", command, " [OPTIONS] -- PROGRAM [ARGS]")
                    : "core needs a dump: warpglass-cli core FILE [OPTIONS]");
    if (!running && !operands.empty())
        return badInput("core takes one file.");
    options.launch.args = std::move(operands);
    return Done{};
}

} // namespace

Result<std::variant<Options, Information>> parseOptions(const std::vector<std::string>& arguments) {
    using Parsed = std::variant<Options, Information>;
    Typed typed;
    CLI::App app("Debugs a CUDA program or a GPU core dump without a window.", "warpglass-cli");
    app.set_version_flag("--version", concat("warpglass-cli ", version));
    app.require_subcommand(0, 1);
    addCommon(app, typed);
    addRun(app, typed);
    addCore(app, typed);
    addAttach(app, typed);
    addDoctor(app, typed);
    addTools(app, typed);

    const auto separator = std::find(arguments.begin(), arguments.end(), "--");
    try {
        std::vector<std::string> reversed(std::make_reverse_iterator(separator), arguments.rend());
        app.parse(reversed);
    } catch (const CLI::CallForVersion& request) {
        return Parsed(Information{concat(request.what(), "\n")});
    } catch (const CLI::Success&) {
        return Parsed(Information{app.help()});
    } catch (const CLI::ParseError& error) {
        return badInput(concat(error.what(), ". See warpglass-cli --help."));
    }
    if (app.get_subcommands().empty())
        return badInput("Give a command: run, core, attach, doctor, trace or check. See warpglass-cli --help.");

    const std::map<std::string, Task> tasks{{"run", Task::Run},       {"core", Task::Core},   {"attach", Task::Attach},
                                            {"doctor", Task::Doctor}, {"trace", Task::Trace}, {"check", Task::Check}};
    const auto command = app.get_subcommands().front()->get_name();
    typed.options.task = tasks.at(command);
    WG_CHECK(takeOperands(command, typed, {separator == arguments.end() ? separator : separator + 1, arguments.end()}));
    WG_TRY(options, interpret(std::move(typed)));
    return Parsed(std::move(options));
}

bool wantsJson(const std::vector<std::string>& arguments) {
    const auto separator = std::find(arguments.begin(), arguments.end(), "--");
    return std::find(arguments.begin(), separator, "--json") != separator;
}

} // namespace warpglass::cli
