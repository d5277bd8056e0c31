#include "Launcher.h"

#include "client/Locations.h"
#include "client/Profile.h"
#include "client/Strings.h"
#include "core/SourcePath.h"
#include "dialogs/ConfigurationDialog.h"
#include "dialogs/FileDialogs.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QSaveFile>

namespace warpglass::ui {
namespace {

/// Copies the sample out of the program's resources, and returns the path of its dump.
Result<QString> unpackSample(const QString& folder) {
    QString dump;
    QDir().mkpath(folder);
    for (QDirIterator walk(":/sample", QDir::Files, QDirIterator::Subdirectories); walk.hasNext();) {
        QFile resource(walk.next());
        QSaveFile copy(folder + '/' + walk.fileName());
        if (!resource.open(QIODevice::ReadOnly) || !copy.open(QIODevice::WriteOnly) ||
            copy.write(resource.readAll()) < 0 || !copy.commit())
            return failure(
                Launcher::tr("The sample cannot be written to %1: %2.").arg(folder, copy.errorString()).toStdString());
        if (walk.fileName().contains(".nvcudmp"))
            dump = copy.fileName();
    }
    return dump;
}

} // namespace

Launcher::Launcher(QWidget& window, client::DebugSession& session, client::Profile& profile, client::GpuInventory& gpus)
    : m_window(window), m_session(session), m_profile(profile), m_gpus(gpus) {
    connect(&session, &client::DebugSession::dumpSaved, this,
            [this](const QString& path) { m_profile.rememberDump(path.toStdString()); });
    connect(&session, &client::DebugSession::stopped, this, [this] {
        if (const auto& dump = m_session.launched().dump; !dump.empty() && !qt(dump).startsWith(client::cacheFolder()))
            m_profile.rememberDump(dump);
    });
}

Launch Launcher::activeLaunch() const {
    auto launch = m_profile.configuration().launch;
    if (const QFileInfo program(qt(launch.program)); launch.cwd.empty() && program.isAbsolute())
        launch.cwd = program.path().toStdString();
    return launch;
}

void Launcher::start() {
    if (m_profile.configuration().launch.program.empty())
        return configureNew();
    emit bringsSources({});
    m_session.launch({{}, activeLaunch(), "", m_profile.settings().cudaGdb});
}

void Launcher::restart() {
    auto again = m_session.launched();
    again.cudaGdb = m_profile.settings().cudaGdb;
    if (again.dump.empty())
        start();
    else
        m_session.launch(again);
}

void Launcher::configure() {
    makeConfigurationDialog()->open();
}

void Launcher::configureNew() {
    auto* dialog = makeConfigurationDialog();
    dialog->startWithNew();
    dialog->open();
}

ConfigurationDialog* Launcher::makeConfigurationDialog() {
    auto* dialog = new ConfigurationDialog(&m_window, m_profile, m_gpus);
    if (m_session.isLiveRun())
        dialog->holdToCurrent();
    connect(dialog, &QDialog::accepted, this, [this, before = activeLaunch().program] {
        if (const auto program = activeLaunch().program; program != before && !program.empty())
            emit programChosen();
    });
    return dialog;
}

void Launcher::listSources(QObject* owner,
                           const std::function<void(const Result<std::vector<std::string>>&)>& handler) {
    if (m_session.state() == client::SessionState::Idle && activeLaunch().program.empty())
        return handler(badInput("Choose a program or open a dump first, or open a file with Ctrl+O."));
    m_session.connection().send(
        protocol::ListSources{.launch = activeLaunch(), .cudaGdb = m_profile.settings().cudaGdb}, owner,
        [handler](const Result<protocol::SourceList>& list) { list ? handler(list->files) : handler(list.error()); });
}

void Launcher::examine(bool selfTest, QObject* owner, const std::function<void(const Result<Checkup>&)>& handler) {
    protocol::Examine request{
        {}, activeLaunch(), m_profile.settings().cudaGdb, m_session.breakpoints().all(), selfTest};
    m_session.connection().send(
        request, owner, [this, request, owner, handler](const Result<Checkup>& checkup) mutable {
            if (checkup || checkup.error().kind != ErrorKind::BadInput)
                return handler(checkup);
            // The machine is worth checking even when the program is not there.
            request.launch.program.clear();
            m_session.connection().send(request, owner, [handler, problem = checkup.error()](Result<Checkup> rest) {
                if (rest)
                    rest->add(Subject::Program, Verdict::Fail, problem.message,
                              "Choose it under File > Configurations.");
                handler(rest);
            });
        });
}

void Launcher::chooseDump() {
    chooseFile(&m_window, tr("Open a GPU Core Dump"),
               tr("GPU core dumps (*.nvcudmp *.nvcudmp.xz *.nvcudmp.gz *.nvcudmp.zst)"),
               [this](const QString& path) { openDump(path); });
}

void Launcher::openDump(const QString& path) {
    launchDump(QFileInfo(path).absoluteFilePath(), {});
}

void Launcher::openSampleDump() {
    const auto folder = client::cacheFolder() + "/sample";
    if (const auto dump = unpackSample(folder))
        launchDump(*dump, folder);
    else
        emit refused(qt(dump.error().message));
}

void Launcher::launchDump(const QString& path, const QString& sources) {
    emit bringsSources(sources);
    m_session.launch({.dump = path.toStdString(), .cudaGdb = m_profile.settings().cudaGdb});
}

void Launcher::saveDump() {
    chooseNewFile(&m_window, tr("Save a GPU Core Dump"), qt(baseName(m_session.launched().program)) + ".nvcudmp",
                  [this](const QString& path) { m_session.saveDump(path.toStdString()); });
}

void Launcher::openFromCommandLine(const QStringList& arguments) {
    static const QRegularExpression dumpName(R"(\.(nvcudmp|xz|gz|zst)$)", QRegularExpression::CaseInsensitiveOption);
    if (arguments.isEmpty())
        return;
    const auto& first = arguments.front();
    if (first.contains(dumpName))
        return openDump(first);

    const bool onPath = !first.contains('/') && !QFileInfo::exists(first);
    Launch launch{.program = (onPath ? first : QDir::cleanPath(QDir::current().absoluteFilePath(first))).toStdString(),
                  .cwd = QDir::currentPath().toStdString()};
    for (const auto& argument : arguments.mid(1))
        launch.args.push_back(argument.toStdString());
    m_profile.useProgram(launch);
    emit programChosen();
}

} // namespace warpglass::ui
