#include "client/session/Doctor.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/Pe.h"
#include "client/Background.h"
#include "client/Strings.h"
#include "explain/MachineChecks.h"
#include "explain/ProgramChecks.h"

#include <QDir>

namespace warpglass::client {
namespace {

const Offer addTarget{Offer::Kind::AddTarget, "Add a Target…"};
const std::vector<Offer> nativeOffers{{Offer::Kind::CatchCrash, "Run and Catch a GPU Crash"}, addTarget};

Result<Checkup> examineHere(const protocol::Examine& request, const GpuList& machine, bool hasTarget) {
    Checkup checkup{.machine = machine, .home = QDir::homePath().toStdString()};
    explain::checkGpus(checkup, request.launch.gpu);
    if (!hasTarget)
        checkup.add(Subject::CudaGdb, Verdict::Fail,
                    {.message = "cuda-gdb does not run on Windows itself.",
                     .remedy = "Choose a WSL or SSH target.",
                     .offers = {addTarget}});
    const auto& path = request.launch.program;
    if (path.empty())
        return checkup;
    QFile file(qt(path));
    const auto* start = file.open(QIODevice::ReadOnly) ? file.map(0, file.size()) : nullptr;
    if (start == nullptr)
        return badInput(concat("The program ", path, " cannot be read: ", file.errorString().toStdString(), "."));
    const auto program = binary::readProgram(
        {reinterpret_cast<const char*>(start), static_cast<std::size_t>(file.size())}, binary::Detail::WithHostCode);
    if (!program)
        return badInput(concat(path, " ", program.error().message));
    explain::checkProgram(checkup, {*program, request.launch, request.breakpoints});
    for (auto& check : checkup.checks) {
        if (program->forWindows && check.subject == Subject::Program && check.verdict == Verdict::Fail)
            check.offers = nativeOffers;
    }
    return checkup;
}

} // namespace

std::optional<Finding> nativeProgramFinding(const std::string& program) {
    QFile file(qt(program));
    if (!isOnWindows || program.empty() || !file.open(QIODevice::ReadOnly) || !binary::isPe(file.read(2).toStdString()))
        return std::nullopt;
    auto finding = explain::foreignProgramFinding({.forWindows = true}, baseName(program));
    finding->offers = nativeOffers;
    return finding;
}

void examine(AgentConnection& agent, TargetFiles& files, protocol::Examine request, QObject* owner,
             const TargetFiles::Handler<Checkup>& handler) {
    if (const bool hasTarget = agent.canHaveAgent(); !hasTarget || nativeProgramFinding(request.launch.program)) {
        return surveyHost(agent.programs().agent, request.launch.env, owner, [=](const GpuList& machine) {
            inBackground(
                owner, [=] { return examineHere(request, machine, hasTarget); }, handler);
        });
    }
    agent.describeHost();
    request.breakpoints = files.toTarget(request.breakpoints);
    files.prepare(request.launch, owner, [&agent, request, owner, handler](const Result<Launch>& launch) mutable {
        if (!launch)
            return handler(launch.error());
        request.launch = *launch;
        agent.send(request, owner, handler);
    });
}

} // namespace warpglass::client
