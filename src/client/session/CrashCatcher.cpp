#include "client/session/CrashCatcher.h"

#include "client/Strings.h"
#include "client/files/Locations.h"

#include <QDateTime>
#include <QDir>

namespace warpglass::client {

CrashCatcher::CrashCatcher() {
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardInputFile(QProcess::nullDevice());
    connect(&m_process, &QProcess::readyRead, this, [this] { emit printed(m_decoder(m_process.readAll())); });
    connect(&m_process, &QProcess::stateChanged, this, &CrashCatcher::onStateChanged, Qt::QueuedConnection);
}

CrashCatcher::~CrashCatcher() {
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

void CrashCatcher::start(Launch launch) {
    if (isRunning())
        return;
    const QFileInfo program(qt(launch.program));
    QDir().mkpath(dumpFolder());
    // The driver expands %p and the like in this name, so % is removed from the program's name.
    m_dump = QString("%1/%2-%3.nvcudmp")
                 .arg(dumpFolder(), program.completeBaseName().remove('%'),
                      QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss-zzz"));
    launch.env["CUDA_ENABLE_COREDUMP_ON_EXCEPTION"] = "1";
    launch.env["CUDA_COREDUMP_FILE"] = QDir::toNativeSeparators(m_dump).toStdString();
    if (!launch.gpu.empty())
        launch.env["CUDA_VISIBLE_DEVICES"] = launch.gpu;
    m_process.setProcessEnvironment(environmentWith(launch.env));
    m_process.setWorkingDirectory(launch.cwd.empty() ? program.absolutePath() : qt(launch.cwd));
    m_process.start(program.absoluteFilePath(), qt(launch.args));
}

void CrashCatcher::onStateChanged(QProcess::ProcessState state) {
    if (state != QProcess::NotRunning)
        return;
    const auto name = QFileInfo(m_process.program()).fileName();
    const auto ending = m_process.error() == QProcess::FailedToStart
                            ? tr("%1 could not be started: %2.").arg(name, m_process.errorString())
                        : m_process.exitStatus() == QProcess::CrashExit
                            ? tr("%1 crashed or was stopped.").arg(name)
                            : tr("%1 ended with status %2.").arg(name, QString::number(m_process.exitCode()));
    emit finished({QFileInfo(m_dump).size() > 0 ? m_dump : QString(), ending});
}

} // namespace warpglass::client
