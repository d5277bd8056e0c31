#include "base/Text.h"
#include "client/Strings.h"
#include "panels/SourceArea.h"
#include "shell/Launcher.h"
#include "shell/Remedies.h"
#include "shell/WindowParts.h"
#include "widgets/Banners.h"

#include <QDir>
#include <algorithm>

#include <QTimer>

namespace warpglass::ui {
namespace {

using client::DebugSession;
using client::SessionState;
using Severity = Banners::Severity;
using Topic = Banners::Topic;

void postRefusals(Banners& banners, DebugSession& session, Launcher& launcher) {
    QObject::connect(&session, &DebugSession::failed, &banners, [&](const Error& error) {
        // A missing cuda-gdb comes as a finding too, with its remedy.
        if (banners.text(Topic::Finding).startsWith(qt(error.message)))
            return;
        Banners::Message message{error.kind == ErrorKind::EndOfRecording ? Severity::Information : Severity::Error,
                                 qt(error.message)};
        if (session.state() == SessionState::Starting && session.capabilities().runsProgram &&
            error.kind == ErrorKind::BadInput)
            message.actions = {{Banners::tr("Edit the Configuration…"), [&launcher] { launcher.configure(); }}};
        banners.post(Topic::Refusal, message);
    });
    QObject::connect(&session, &DebugSession::acted, &banners, [&] { banners.dismiss(Topic::Refusal); });
    QObject::connect(&session, &DebugSession::saved, &banners, [&](const QString& path) {
        banners.post(
            Topic::Refusal,
            {Severity::Information,
             (session.capabilities().canStepBack
                  ? Banners::tr(
                        "The recording is saved as %1. It holds your source code, and the data that the block used.")
                  : Banners::tr("The dump is saved as %1"))
                 .arg(path)});
    });
}

/// A finding must not replace the banner of one with a higher priority, which is likely to be its cause.
int bannerPriority(FindingCode code) {
    return code == FindingCode::DebuggingUnavailable ? 2 : code == FindingCode::CdpOnDisplayGpu ? 1 : 0;
}

void postFindings(Banners& banners, DebugSession& session, Remedies& remedies) {
    QObject::connect(
        &session, &DebugSession::findingAdded, &banners, [&, watchdogShown = false](const Finding& finding) mutable {
            const auto outranks = [&](const Finding& other) {
                return bannerPriority(other.code) > bannerPriority(finding.code);
            };
            // A changed source has a banner above its own tab, and the sanitizer's findings are counted at its end.
            if ((finding.code == FindingCode::SourceChanged && !finding.file.empty()) ||
                finding.code == FindingCode::Sanitizer)
                return;
            // Most desktops have a watchdog, so it gets a banner only once. After that, the Findings panel lists it.
            if (std::ranges::any_of(session.findings(), outranks) ||
                (finding.code == FindingCode::DisplayWatchdog && !session.launched().records &&
                 std::exchange(watchdogShown, true)))
                return;
            Banners::Message message{Severity::Warning,
                                     qt(finding.message + (finding.offers.empty() ? ' ' : '\n') + finding.remedy)};
            for (const auto& offer : finding.offers)
                message.actions.push_back({qt(offer.label), [&remedies, offer] { remedies.apply(offer); }});
            banners.post(Topic::Finding, message);
        });
}

void postLostThreads(Banners& banners, DebugSession& session) {
    QObject::connect(&session, &DebugSession::outdated, &banners, [&] { banners.dismiss(Topic::Focus); });
    QObject::connect(&session, &DebugSession::focusChanged, &banners, [&] {
        const auto& stop = session.lastStop();
        const auto& gpu = session.focus().gpu;
        if (!stop.lostThread || gpu.has_value() != stop.focus.gpu.has_value() ||
            (gpu && gpu->id() != stop.focus.gpu->id()))
            return;
        banners.post(Topic::Focus, {Severity::Information,
                                    Banners::tr("This is another thread. You stepped %1, and the focus is now on %2.")
                                        .arg(qt(describe(*stop.lostThread)),
                                             gpu ? qt(describe(gpu->id())) : Banners::tr("the host"))});
    });
}

Banners::Message noBugMessage(const CheckSummary& checks, const std::vector<Finding>& findings) {
    auto sentences = checks.notes;
    sentences.insert(sentences.begin(), describe(checks));
    const auto cause = std::ranges::find(findings, FindingCode::DebuggingUnavailable, &Finding::code);
    if (!checks.hasCheckedNothing())
        sentences.emplace_back("If a result is still wrong, record the thread that computes it, and ask where its "
                               "value came from.");
    else if (cause != findings.end())
        sentences = {describe(checks), cause->message, cause->remedy};
    return {checks.hasCheckedNothing() ? Severity::Warning : Severity::Information, qt(join(sentences, " "))};
}

/// A bug that can be recorded is opened at once. One that cannot keeps the banner of its finding.
void followUpChecks(Banners& banners, DebugSession& session, Remedies& remedies) {
    // The checks cannot tell which block hangs. If the recording has missed it, the program runs once more for it.
    QObject::connect(&session, &DebugSession::findingAdded, &banners, [&](const Finding& finding) {
        if (finding.code == FindingCode::AnotherRunNeeded && session.launched().record.followsChecks &&
            session.state() != client::SessionState::Stopped && !finding.offers.empty())
            QTimer::singleShot(0, &banners, [&remedies, offer = finding.offers.front()] { remedies.apply(offer); });
    });
    QObject::connect(&session, &DebugSession::ended, &banners, [&](const Ending& ending) {
        const auto& findings = session.findings();
        if (!ending.checks || session.isRestarting())
            return;
        if (ending.checks->needsMemoryPool)
            QTimer::singleShot(0, &banners, [&session, again = session.launched()]() mutable {
                again.record.keepsMemoryPool = true;
                session.launch(again);
            });
        else if ((ending.checks->culprit || ending.checks->wasPaused) && !findings.empty() &&
                 !findings.back().offers.empty())
            QTimer::singleShot(0, &banners,
                               [&remedies, offer = findings.back().offers.front()] { remedies.apply(offer); });
        else if (ending.checks->wasPaused)
            banners.post(Topic::Finding,
                         {Severity::Information,
                          Banners::tr("The program was not stuck in a checked kernel. To see where the program "
                                      "waits, start debugging and pause it there.")});
        else if (ending.exitCode && std::ranges::none_of(findings, isBug, &Finding::code))
            banners.post(Topic::Finding, noBugMessage(*ending.checks, findings));
    });
}

void postVerdicts(Banners& banners, DebugSession& session) {
    QObject::connect(&session, &DebugSession::ended, &banners, [&](const Ending& ending) {
        const auto tool = session.launched().tool;
        const auto count = std::ranges::count(session.findings(), FindingCode::Sanitizer, &Finding::code);
        if (tool == Tool::Debugger || tool == Tool::Trace || looksForBug(tool) || (count == 0 && !ending.exitCode))
            return;
        banners.post(Topic::Finding,
                     {count == 0 ? Severity::Information : Severity::Warning,
                      qt(concat("Compute Sanitizer's ", nameOf(tool), " found ",
                                count == 0 ? "nothing." : counted(count, "problem") + ". See Findings."))});
    });
}

void postCatches(Banners& banners, DebugSession& session, Launcher& launcher) {
    auto& catcher = launcher.catcher();
    QObject::connect(&launcher, &Launcher::catching, &banners, [&](const QString& program) {
        banners.dismiss(Topic::Finding);
        banners.post(Topic::Catch,
                     {Severity::Information,
                      Banners::tr("%1 is running. If a kernel faults, the driver writes a dump.").arg(program),
                      {{Banners::tr("Stop"), [&catcher] { catcher.stop(); }}}});
    });
    QObject::connect(
        &catcher, &client::CrashCatcher::finished, &banners, [&](const client::CrashCatcher::Catch& result) {
            Banners::Message message{Severity::Information, result.ending + ' '};
            message.text +=
                result.dump.isEmpty()
                    ? Banners::tr("The driver wrote no dump. If a kernel did fault, see the doctor.")
                    : Banners::tr("A kernel faulted, and its dump is %1.").arg(QDir::toNativeSeparators(result.dump));
            if (!result.dump.isEmpty() && session.connection().target().isWindows()) {
                message.text += Banners::tr(" Opening it takes a WSL or SSH target.");
                message.actions = {
                    {Banners::tr("Add a Target…"), [&launcher] { launcher.addTarget(); }},
                    {Banners::tr("Open the Dump"), [&launcher, dump = result.dump] { launcher.openFile(dump); }}};
            }
            banners.post(Topic::Catch, message);
        });
}

} // namespace

void postNotices(const WindowParts& parts) {
    auto& banners = parts.sources.banners();
    auto& session = parts.session;
    if (!parts.profile.loadProblem().empty())
        banners.post(Topic::Settings, {Severity::Warning, qt(parts.profile.loadProblem())});
    QObject::connect(&parts.profile, &client::Profile::saveFailed, &banners,
                     [&](const QString& message) { banners.post(Topic::Settings, {.text = message}); });
    postRefusals(banners, session, parts.launcher);
    QObject::connect(&parts.inspector, &Inspector::refused, &banners,
                     [&](const QString& text) { banners.post(Topic::Refusal, {.text = text}); });
    QObject::connect(&parts.inspector, &Inspector::informed, &banners, [&](const QString& text) {
        banners.post(Topic::Refusal, {Severity::Information, text});
    });
    QObject::connect(&parts.launcher, &Launcher::buildEnded, &banners, [&](bool succeeded) {
        banners.post(Topic::Refusal,
                     {succeeded ? Severity::Information : Severity::Error,
                      succeeded ? Banners::tr("The build succeeded.")
                                : Banners::tr("The build failed. Click an error in the Build panel to see its line.")});
    });
    QObject::connect(&parts.launcher, &Launcher::offered, &banners,
                     [&, &remedies = parts.remedies](const QString& text, const Offer& offer) {
                         banners.post(Topic::Refusal,
                                      {Severity::Information, text, {{qt(offer.label), [&remedies, offer] {
                                                                          remedies.apply(offer);
                                                                      }}}});
                     });
    postFindings(banners, session, parts.remedies);
    followUpChecks(banners, session, parts.remedies);
    postLostThreads(banners, session);
    postVerdicts(banners, session);
    postCatches(banners, session, parts.launcher);
    QObject::connect(&session, &DebugSession::findingsCleared, &banners, [&] {
        for (const auto topic : {Topic::Finding, Topic::Refusal, Topic::Failure})
            banners.dismiss(topic);
    });
    QObject::connect(&session, &DebugSession::ended, &banners, [&, &launcher = parts.launcher](const Ending& ending) {
        if (!ending.failure)
            return;
        banners.dismiss(Topic::Refusal);
        const auto& connection = session.connection();
        const bool reconnects = connection.target().isRemote() && !connection.isConnected();
        Banners::Message message{
            Severity::Error,
            qt(*ending.failure) + Banners::tr("\nYour breakpoints, watches and settings are kept."),
            {{reconnects ? Banners::tr("Reconnect") : Banners::tr("Restart"), [&launcher] { launcher.restart(); }}}};
        banners.post(Topic::Failure, message);
    });
}

} // namespace warpglass::ui
