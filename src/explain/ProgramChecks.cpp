#include "explain/ProgramChecks.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/Forecast.h"
#include "explain/BreakpointFindings.h"
#include "explain/WindowsAdvice.h"
#include "gpu/DisplayRule.h"

#include <algorithm>
#include <functional>

namespace warpglass::explain {
namespace {

using binary::DeviceModule;

/// The kernels and architectures of some of a program's modules.
struct Selection {
    std::vector<std::string> kernels;
    std::set<binary::Architecture> architectures;
    bool isAll = true;

    explicit operator bool() const { return !kernels.empty(); }
    std::string subject() const { return isAll ? "The device code" : "The code of " + listed(kernels); }
};

Selection select(const binary::Program& program, const std::function<bool(const DeviceModule&)>& wanted) {
    Selection selection;
    for (const auto& module : program.modules) {
        if (!wanted(module)) {
            selection.isAll = false;
            continue;
        }
        selection.kernels.insert(selection.kernels.end(), module.kernels.begin(), module.kernels.end());
        selection.architectures.insert(module.architectures.begin(), module.architectures.end());
    }
    selection.kernels = binary::readableNames(selection.kernels);
    return selection;
}

std::string namesOf(const std::set<binary::Architecture>& architectures) {
    std::vector<std::string> names;
    for (const auto& architecture : architectures)
        names.push_back(architecture.name());
    return join(names, ", ");
}

void checkFile(Checkup& checkup, const CheckedProgram& checked) {
    const auto& program = checked.program;
    const auto name = baseName(checked.launch.program);
    if (auto finding = foreignProgramFinding(program, name, checkup.machine.platform == Platform::Windows))
        checkup.add(Subject::Program, Verdict::Fail, std::move(*finding));
    else if (program.forWindows)
        checkup.add(Subject::Program, Verdict::Pass,
                    concat(name, " is a 64-bit Windows program. Its kernels are debugged by recording."));
    else if (!program.hasHostLines)
        checkup.add(Subject::Program, Verdict::Note, concat(name, " has no line information for its host code."),
                    "Build it with -g, and do not strip it.");
    else
        checkup.add(Subject::Program, Verdict::Pass,
                    concat(name, " is a 64-bit Linux program with debug information."));

    if (!program.damage.empty())
        checkup.add(Subject::Program, Verdict::Warning, program.damage, "Build or copy it again.");
    else if (program.modules.empty() && !program.is32Bit)
        checkup.add(
            Subject::Program, Verdict::Note,
            concat(name,
                   " holds no kernels. Any that it loads from libraries or compiles as it runs are not checked."));
}

void checkDebugInformation(Checkup& checkup, const binary::Program& program) {
    const auto lacking = select(program, [](const auto& module) { return module.debugLevel != DebugLevel::Full; });
    if (!lacking)
        return checkup.add(Subject::DebugInfo, Verdict::Pass, "The device code was built with -G.");
    const bool hasLines = !select(program, [](const auto& module) { return module.debugLevel == DebugLevel::None; });
    Finding finding{
        FindingCode::NoDeviceDebugInfo,
        concat(lacking.subject(), " was built without -G, so it has no variables to show",
               hasLines ? ", though -lineinfo gives it lines." : " and no lines to stop on."),
        program.forWindows
            ? std::string(visualStudioDebugAdvice)
            : "Build with nvcc -g -G. CMake's Debug type does not add -G: put it in CMAKE_CUDA_FLAGS_DEBUG."};
    // Libraries such as cuBLAS bring optimised kernels into a program whose own are fine.
    if (lacking.isAll)
        checkup.add(Subject::DebugInfo, Verdict::Warning, std::move(finding));
    else
        checkup.add(Subject::DebugInfo, Verdict::Note, finding.message + " The rest has it.", finding.remedy);
}

void checkPtx(Checkup& checkup, const binary::Program& program, const Gpu* gpu) {
    const auto lacking = select(program, [](const auto& module) { return !module.hasPtx(); });
    if (lacking && program.forWindows)
        return checkup.add(Subject::Ptx, lacking.isAll ? Verdict::Fail : Verdict::Note,
                           lacking.subject() + " has no PTX, so it cannot be recorded.",
                           visualStudioPtxAdvice(gpu != nullptr ? parseRelease(gpu->computeCapability) : std::nullopt));
    if (lacking)
        return checkup.add(Subject::Ptx, Verdict::Note,
                           lacking.subject() +
                               " has no PTX, so it runs only on the GPUs that it was built for. Conditions in it are "
                               "slow, and watchpoints and captures cannot be used.",
                           "nvcc -arch=sm_NN keeps PTX, as does CMake's NN. CMake's NN-real and native drop it.");
    checkup.add(Subject::Ptx, Verdict::Pass, "The device code has its PTX.");
}

/// Warpglass rebuilds optimised code with a fence at its end, so that the GPU reports a bad store while the warp lives.
void checkFences(Checkup& checkup, const CheckedProgram& checked) {
    const auto unfenced = select(checked.program, [&](const DeviceModule& module) {
        return module.debugLevel != DebugLevel::Full &&
               (!module.hasPtx() || (checked.cudaGdb && module.toolkit && module.toolkit != checked.cudaGdb));
    });
    if (unfenced)
        checkup.add(Subject::Ptx, Verdict::Note,
                    unfenced.subject() +
                        " is optimised, and Warpglass cannot rebuild it, because its PTX or the toolkit that built it "
                        "is missing. "
                        "cuda-gdb may then miss a bad store among a kernel's last instructions, and the program may "
                        "end as if it had succeeded.",
                    "Build with -G, or with PTX and the toolkit that cuda-gdb is from. Compute Sanitizer finds such a "
                    "store in any build.");
}

void checkArchitectures(Checkup& checkup, const binary::Program& program, const Gpu* gpu) {
    const auto built = namesOf(select(program, [](const auto&) { return true; }).architectures);
    const auto capability = gpu != nullptr ? parseRelease(gpu->computeCapability) : std::nullopt;
    if (!capability)
        return checkup.add(Subject::GpuCode, Verdict::Note,
                           concat("It is built for ", built, ". There is no GPU to compare."));
    const auto unfit = select(program, [&](const auto& module) { return !module.runsOn(*capability); });
    if (!unfit)
        return checkup.add(Subject::GpuCode, Verdict::Pass,
                           concat("It is built for ", built, ", and runs on ", describe(*gpu), "."));
    auto finding = noCodeFinding(unfit.architectures, *gpu, program.forWindows);
    if (unfit.isAll)
        checkup.add(Subject::GpuCode, Verdict::Fail, std::move(finding));
    else
        checkup.add(Subject::GpuCode, Verdict::Warning,
                    concat(unfit.subject(), " is built for ", namesOf(unfit.architectures), ", and cannot run on ",
                           describe(*gpu), "."),
                    finding.remedy);
}

void checkVersions(Checkup& checkup, const CheckedProgram& checked) {
    std::optional<Release> built;
    for (const auto& module : checked.program.modules)
        built = std::max(built, module.toolkit);
    if (!built)
        return;
    const auto subject = concat("The program was built with CUDA ", toString(*built));
    if (const auto driver = parseRelease(checkup.machine.cudaVersion); driver && driver->major < built->major)
        checkup.fail(Subject::Driver, concat(subject, ", and the driver supports only ", toString(*driver), "."),
                     concat("Update the driver, or build with CUDA ", driver->major, "."));
    if (checked.cudaGdb && checked.cudaGdb->major < built->major)
        checkup.add(Subject::CudaGdb, Verdict::Warning,
                    concat(subject, ", and cuda-gdb ", toString(*checked.cudaGdb), " may not read all of its code."),
                    concat("Use the cuda-gdb of CUDA ", toString(*built), "."));
}

/// Returns the modules whose breakpoints the display-GPU rule will disable.
std::set<const DeviceModule*> checkDynamicParallelism(Checkup& checkup, const CheckedProgram& checked, const Gpu* gpu) {
    std::set<const DeviceModule*> launching;
    std::vector<std::string> launchers;
    for (const auto& module : checked.program.modules) {
        launchers.insert(launchers.end(), module.launchers.begin(), module.launchers.end());
        if (!module.launchers.empty())
            launching.insert(&module);
    }
    launchers = binary::readableNames(launchers);
    if (auto finding = gpu != nullptr ? gpu::barBreakpoints(checkup.machine, *gpu, launchers,
                                                            checked.launch.debugAnyway || checked.launch.records)
                                      : std::nullopt) {
        if (checked.launch.gpu.empty() && checkup.machine.gpus.size() > 1)
            finding->message += " This assumes that the program keeps to CUDA's first GPU.";
        checkup.add(Subject::DynamicParallelism, Verdict::Warning, std::move(*finding));
        return launching;
    }
    auto text =
        launchers.empty() ? "No kernel launches kernels." : concat("Kernels are launched by ", listed(launchers), ".");
    if (!launchers.empty() && checked.launch.records)
        text += " A recording halts nothing, so a display is no obstacle.";
    else if (!launchers.empty() && gpu != nullptr)
        text +=
            gpu->mode == GpuMode::Preemption
                ? concat(" ", describe(*gpu), " drives a display, and you chose to debug anyway.")
                : concat(" Breakpoints stay on, as ", describe(*gpu),
                         gpu->mode == GpuMode::Unknown ? " is not known to drive a display." : " drives no display.");
    checkup.add(Subject::DynamicParallelism, Verdict::Pass, text);
    return {};
}

std::string siteOf(const Forecast& forecast) {
    return concat(forecast.line > 0 ? concat("at ", baseName(forecast.file), ":", forecast.line, ", ") : "", "in ",
                  forecast.function,
                  forecast.onDevice && forecast.onHost ? " on the GPU and the host"
                  : forecast.onDevice                  ? " on the GPU"
                                                       : " on the host");
}

void checkBreakpoint(Checkup& checkup, const Breakpoint& breakpoint, const Forecast& forecast,
                     const DeviceModule* module) {
    const auto add = [&](Verdict verdict, const std::string& text, const char* remedy = "") {
        checkup.add(Subject::Breakpoint, verdict, concat(forecast.place, text), remedy);
    };
    switch (forecast.state) {
    case BindState::Bound:
        return add(Verdict::Pass, concat(" will bind ", siteOf(forecast), "."));
    case BindState::Moved: {
        auto moved = movedFinding(breakpoint, forecast.line);
        if (module != nullptr && module->debugLevel == DebugLevel::Full)
            moved.remedy = "The kernel is built with -G already. Choose a line with a statement that is used.";
        return checkup.add(Subject::Breakpoint, Verdict::Warning, std::move(moved));
    }
    case BindState::Blocked:
        return add(Verdict::Warning, concat(" would bind ", siteOf(forecast), ", and will be disabled."),
                   "See Dynamic parallelism, above.");
    case BindState::Waiting:
        return add(Verdict::Note, ": " + forecast.reason,
                   "If it should be there, check the name, and build with -g -G.");
    default:
        return add(Verdict::Warning, ": " + forecast.reason, "Check the line, and build with -g -G.");
    }
}

} // namespace

void checkProgram(Checkup& checkup, const CheckedProgram& checked) {
    const auto& program = checked.program;
    checkFile(checkup, checked);
    std::set<const DeviceModule*> barred;
    if (!program.modules.empty()) {
        const auto* gpu = checkup.machine.find(checked.launch.gpu);
        checkDebugInformation(checkup, program);
        checkPtx(checkup, program, gpu);
        if (!program.forWindows)
            checkFences(checkup, checked);
        checkArchitectures(checkup, program, gpu);
        checkVersions(checkup, checked);
        barred = checkDynamicParallelism(checkup, checked, gpu);
    }
    for (const auto& breakpoint : checked.breakpoints) {
        if (!breakpoint.enabled || !hasPlace(breakpoint.kind) || breakpoint.instruction)
            continue;
        auto [forecast, module] = binary::forecast(program, breakpoint);
        if (barred.contains(module) && !forecast.onHost)
            forecast.state = BindState::Blocked;
        if (program.forWindows && forecast.state == BindState::Failed)
            checkup.add(Subject::Breakpoint, Verdict::Warning, forecast.place + " is on a line with no device code.",
                        std::string(visualStudioHostAdvice));
        else
            checkBreakpoint(checkup, breakpoint, forecast, module);
        checkup.breakpoints.push_back(std::move(forecast));
    }
}

std::optional<Finding> foreignProgramFinding(const binary::Program& program, std::string_view path,
                                             bool isTargetWindows) {
    if (program.is32Bit)
        return Finding{FindingCode::DebuggingUnavailable,
                       concat(path, " is a 32-bit", program.forWindows ? " Windows" : "",
                              " program, and Warpglass debugs 64-bit programs only."),
                       program.forWindows ? "Build it for the platform x64." : "Build it for 64-bit Linux."};
    if (program.forWindows && !isTargetWindows)
        return Finding{FindingCode::DebuggingUnavailable,
                       concat(path, " is a Windows program, and this target runs Linux."),
                       "Debug it with Warpglass on Windows, with the target This machine."};
    if (!program.forWindows && isTargetWindows)
        return Finding{.code = FindingCode::DebuggingUnavailable,
                       .message = concat(path, " is a Linux program, and this target runs Windows."),
                       .remedy = "Choose a WSL or SSH target.",
                       .offers = {{Offer::Kind::AddTarget, "Add a Target…"}}};
    return std::nullopt;
}

Finding noCodeFinding(const std::set<binary::Architecture>& architectures, const Gpu& gpu, bool forWindows) {
    return {FindingCode::DebuggingUnavailable,
            concat("The program has no code for ", describe(gpu), ", whose compute capability is ",
                   gpu.computeCapability, ": it is built for ", namesOf(architectures), "."),
            forWindows ? visualStudioPtxAdvice(parseRelease(gpu.computeCapability))
                       : concat("Build it with -arch=sm_", replaceAll(gpu.computeCapability, ".", ""), ".")};
}

} // namespace warpglass::explain
