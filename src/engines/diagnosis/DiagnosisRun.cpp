#include "engines/diagnosis/DiagnosisRun.h"

#include "base/Text.h"
#include "binary/Symbols.h"
#include "engines/recording/PythonSetup.h"
#include "explain/BugFindings.h"
#include "explain/RecordingFindings.h"
#include "model/ShortNames.h"

#include <algorithm>

namespace warpglass::diagnosis {

void DiagnosisRun::OutputTap::programPrinted(std::string_view text) {
    constexpr std::size_t kept = 65536;
    recent += text;
    if (recent.size() > 2 * kept)
        recent.erase(0, recent.find('\n', recent.size() - kept));
    listener.programPrinted(text);
}

DiagnosisRun::DiagnosisRun(platform::EventLoop& loop, engine::Listener& listener, const tools::ToolRun::Setup& setup,
                           Options options)
    : m_loop(loop), m_listener(listener), m_output(listener), m_options(options), m_rewriter(loop, listener, setup),
      m_checker(m_rewriter, listener, options.findsNans) {
    if (options.keepsMemoryPool)
        addNote("The program needs PyTorch's memory pool, so it was run again with the pool on. Accesses are then "
                "checked against the pool's block, not the tensor.");
}

Result<std::unique_ptr<DiagnosisRun>> DiagnosisRun::prepare(platform::EventLoop& loop, engine::Listener& listener,
                                                            tools::ToolRun::Setup setup, Options options) {
    setup.launch.follow.clear();
    std::unique_ptr<DiagnosisRun> run(new DiagnosisRun(loop, listener, setup, options));
    WG_TRY(program,
           recording::InjectedProgram::prepare(loop, run->m_output, std::move(setup), {{options.keepsMemoryPool}}));
    program->link().admitEveryProcess();
    program->link().setChecking();
    run->m_program = std::move(program);
    return run;
}

Status DiagnosisRun::start() {
    WG_CHECK(m_program->run().start());
    m_state = engine::State::Running;
    m_listener.resumed();
    return Done{};
}

void DiagnosisRun::processEvents() {
    if (m_state != engine::State::Running)
        return;
    m_program->run().processEvents();
    const auto ending = m_program->ending();
    if (const auto served = serveAll(); !served)
        end({.failure = served.error().message});
    else if (m_summary.culprit)
        end({});
    else if (ending)
        conclude(*ending);
}

Status DiagnosisRun::serveAll() {
    while (m_program->link().hasWaitingProcess()) {
        WG_TRY(link, m_program->link().openForNextProcess(m_loop));
        m_processes.push_back({std::move(link)});
    }
    for (auto& process : m_processes)
        WG_CHECK(serve(process));
    return Done{};
}

Status DiagnosisRun::serve(CheckedProcess& process) {
    // A program can report launches faster than they are read, so a limit lets the session do its other work.
    constexpr std::size_t mostMessages = 65536;
    for (std::size_t count = 0; count < mostMessages && !m_summary.culprit; ++count) {
        WG_TRY(message, process.link->receive(link::LibraryLink::Program::Running));
        if (!message)
            break;
        note(*message, process);
        if (const auto* outcome = std::get_if<inject::LaunchChecked>(&*message))
            WG_CHECK(judge(*outcome, process));
        WG_TRY(answer, answerTo(*message, process));
        if (isQuestion(*message) && !m_summary.culprit)
            process.link->answer(answer);
    }
    return Done{};
}

Result<inject::Answer> DiagnosisRun::answerTo(const inject::Message& message, CheckedProcess& process) {
    // CUPTI does not promise that a launch can be given another kernel.
    if (const auto* offer = std::get_if<inject::ModuleOffered>(&message))
        return m_checker.addChecks(*offer, !m_program->usesCupti(), process);
    const auto* wanted = std::get_if<inject::KernelWanted>(&message);
    return wanted != nullptr ? m_checker.addChecks(*wanted, process) : inject::Answer{};
}

void DiagnosisRun::note(const inject::Message& message, CheckedProcess& process) {
    process.ledger.take(message);
    process.stacks.take(message);
    m_rewriter.note(message, process.stacks);
    if (const auto* joined = std::get_if<inject::Joined>(&message)) {
        process.rank = joined->rank;
        process.name = m_names.nameNext(process.link->processId(), process.rank);
    }
    if (const auto* running = std::get_if<inject::StillRunning>(&message)) {
        std::erase_if(process.longLaunches,
                      [&](auto serial) { return process.ledger.launchNumbered(serial) == nullptr; });
        process.longLaunches.insert(running->serial);
    }
    if (const auto* failed = std::get_if<inject::CuptiFailed>(&message))
        m_listener.found(explain::cuptiFailedFinding(failed->why));
    if (const auto* refused = std::get_if<inject::ReplacementRefused>(&message))
        process.modules[refused->module] = {.problem = std::string(explain::swapRefusal)};
    if (const auto* file = std::get_if<inject::HostFile>(&message);
        file != nullptr && contains(file->path, "c10_cuda") && m_program->isTorchPoolOff())
        addNote(concat("PyTorch's memory pool was switched off with ", recording::torchPoolVariable, "=",
                       recording::withoutTorchPool, ", so that each tensor has bounds of its own."));
    const auto* kernel = std::get_if<inject::KernelDescribed>(&message);
    if (kernel == nullptr || !m_launchedSymbols.insert(kernel->symbol).second)
        return;
    if (process.planOf(kernel->module) != nullptr) {
        ++m_summary.checkedKernels;
        return;
    }
    m_summary.unchecked.push_back(binary::readableName(kernel->symbol));
    const auto& problem = process.modules[kernel->module].problem;
    if (m_problems.insert(problem).second)
        addNote(problem.empty() ? explain::ptxAdvice(m_checker.gpu())
                                : concat(shortened(m_summary.unchecked.back()), " has no checks. ", problem));
}

void DiagnosisRun::addNote(std::string sentence) {
    constexpr std::size_t mostNotes = 8;
    if (m_summary.notes.size() < mostNotes && std::ranges::count(m_summary.notes, sentence) == 0)
        m_summary.notes.push_back(std::move(sentence));
}

Status DiagnosisRun::judge(const inject::LaunchChecked& outcome, CheckedProcess& process) {
    if (!outcome.problem.empty())
        return failure(concat("The driver could not set up the checks: ", outcome.problem, "."));
    // The driver has printed a failed assertion by now, but that may not have been read.
    for (int turn = 0; turn < 25 && contains(outcome.fault, "assert") && !explain::firstAssertionIn(m_output.recent);
         ++turn)
        m_loop.turn(std::chrono::milliseconds(20));
    auto bug = bugIn(outcome, process, m_output.recent);
    if (!bug)
        return Done{};
    nameProcess(bug->finding, process);
    if (outcome.isRejected) {
        m_refusedLaunch = m_refusedLaunch.value_or(bug->finding);
        return Done{};
    }
    if (bug->recording)
        offerRecording(bug->finding, *bug->recording, process);
    m_listener.found(bug->finding);
    m_summary.culprit = bug->culprit;
    return Done{};
}

void DiagnosisRun::offerRecording(Finding& finding, RecordRequest request, const CheckedProcess& process) const {
    if (request.operation)
        request.operation->message = finding.message;
    request.followsChecks = true;
    request.keepsMemoryPool = m_options.keepsMemoryPool;
    request.process = finding.process != 0 ? process.name : "";
    finding.offers = {explain::offerToRecord(request)};
}

Status DiagnosisRun::pause() {
    constexpr unsigned millisecondsToRecord = 2000;
    processEvents();
    if (m_state != engine::State::Running)
        return Done{};
    m_summary.wasPaused = true;
    for (const auto& process : m_processes) {
        const auto isRecordable = [&](std::uint64_t serial) {
            const auto* launch = process.ledger.launchNumbered(serial);
            return launch != nullptr && process.planOf(process.ledger.kernelOf(*launch).module) != nullptr;
        };
        const auto serial = std::ranges::find_if(process.longLaunches, isRecordable);
        if (serial == process.longLaunches.end())
            continue;
        const auto& launch = *process.ledger.launchNumbered(*serial);
        auto finding =
            explain::stillRunningFinding(binary::readableName(process.ledger.kernelOf(launch).symbol), launch.ordinal);
        nameProcess(finding, process);
        offerRecording(finding, {.launch = *serial, .pauseAfter = millisecondsToRecord}, process);
        m_listener.found(finding);
        break;
    }
    end({});
    return Done{};
}

void DiagnosisRun::nameProcess(Finding& finding, const CheckedProcess& process) const {
    const auto id = process.link->processId();
    if (id == m_program->run().processId())
        return;
    // Python's workers have no rank, but they get their ids in the order in which they are started.
    const auto earlier = std::ranges::count_if(m_processes, [&](const CheckedProcess& each) {
        return each.link->processId() < id && each.link->processId() != m_program->run().processId();
    });
    finding.process = id;
    finding.message += concat(
        " The process is ", id, ", ",
        process.rank.empty() ? concat("which is child ", earlier, " of those that have used the GPU, counted from 0")
                             : "of rank " + process.rank,
        ".");
}

void DiagnosisRun::conclude(const Ending& ending) {
    // PyTorch names this allocator when it refuses what only its pool can do, such as sharing a tensor.
    if (ending.exitCode.value_or(0) != 0 && m_program->isTorchPoolOff() &&
        contains(m_output.recent, "cudaMallocAsync")) {
        m_summary.needsMemoryPool = true;
        return end(ending);
    }
    if (ending.exitCode.value_or(0) != 0 && m_refusedLaunch)
        m_listener.found(*m_refusedLaunch);
    else if (ending.exitCode.value_or(0) != 0 && !m_summary.unchecked.empty())
        m_listener.found(explain::notCheckedFinding(m_summary.unchecked, m_checker.gpu()));
    if (m_processes.empty())
        addNote("No process was seen to use CUDA.");
    end(ending);
}

void DiagnosisRun::end(Ending ending) {
    if (std::exchange(m_state, engine::State::Ended) == engine::State::Ended)
        return;
    if (recording::isCupyPoolOff(m_program->folder()))
        addNote("CuPy's memory pool was switched off, so that each array has bounds of its own.");
    m_program->run().end({});
    m_processes.clear();
    ending.checks = std::move(m_summary);
    m_listener.report({});
    m_listener.ended(ending);
}

} // namespace warpglass::diagnosis
