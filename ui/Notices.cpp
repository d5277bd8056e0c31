#include "Notices.h"

#include "Launcher.h"
#include "client/Profile.h"
#include "client/Strings.h"
#include "widgets/Banners.h"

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
        Banners::Message message{.text = qt(error.message)};
        if (session.state() == SessionState::Starting && !session.isDump() && error.kind == ErrorKind::BadInput) {
            message.actionText = Banners::tr("Edit the Configuration…");
            message.action = [&launcher] { launcher.configure(); };
        }
        banners.post(Topic::Refusal, message);
    });
    QObject::connect(&session, &DebugSession::acted, &banners, [&] { banners.dismiss(Topic::Refusal); });
    QObject::connect(&session, &DebugSession::dumpSaved, &banners, [&](const QString& path) {
        banners.post(Topic::Refusal, {Severity::Information, Banners::tr("The dump is saved as %1").arg(path)});
    });
}

} // namespace

void postNotices(Banners& banners, DebugSession& session, client::Profile& profile, Launcher& launcher) {
    if (!profile.loadProblem().empty())
        banners.post(Topic::Settings, {Severity::Warning, qt(profile.loadProblem())});
    QObject::connect(&profile, &client::Profile::saveFailed, &banners,
                     [&](const QString& message) { banners.post(Topic::Settings, {.text = message}); });
    postRefusals(banners, session, launcher);

    QObject::connect(&session, &DebugSession::findingAdded, &banners, [&](const Finding& finding) {
        // What follows from there being no GPU must not hide that.
        const bool overshadowed = finding.code != FindingCode::DebuggingUnavailable &&
                                  session.findings().front().code == FindingCode::DebuggingUnavailable;
        if (!overshadowed)
            banners.post(Topic::Finding, {Severity::Warning, qt(finding.message + ' ' + finding.remedy)});
    });
    QObject::connect(&session, &DebugSession::findingsCleared, &banners, [&] {
        for (const auto topic : {Topic::Finding, Topic::Refusal, Topic::Failure})
            banners.dismiss(topic);
    });
    QObject::connect(&session, &DebugSession::ended, &banners, [&](const Ending& ending) {
        if (!ending.failure)
            return;
        banners.dismiss(Topic::Refusal);
        banners.post(Topic::Failure,
                     {Severity::Error,
                      qt(*ending.failure) + Banners::tr("\nYour breakpoints, watches and settings are kept."),
                      Banners::tr("Restart"), [&launcher] { launcher.restart(); }});
    });
}

} // namespace warpglass::ui
