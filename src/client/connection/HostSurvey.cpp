#include "client/connection/HostSurvey.h"

#include "client/Strings.h"
#include "client/files/Locations.h"
#include "gpu/Modes.h"
#include "protocol/GpuReport.h"

#include <QProcess>
#include <QStringDecoder>
#include <QTimer>

namespace warpglass::client {
namespace {

/// Gives the program's output, which is empty unless it succeeded in time.
void capture(const QStringList& command, const std::map<std::string, std::string>& env, QObject* owner,
             const std::function<void(const QByteArray&)>& handler) {
    auto* process = new QProcess(owner);
    const auto finish = [process, handler] {
        process->deleteLater();
        const bool succeeded = process->error() == QProcess::UnknownError && process->exitCode() == 0;
        handler(succeeded ? process->readAllStandardOutput() : QByteArray());
    };
    QObject::connect(
        process, &QProcess::stateChanged, process,
        [finish](QProcess::ProcessState state) {
            if (state == QProcess::NotRunning)
                finish();
        },
        Qt::QueuedConnection);
    QTimer::singleShot(std::chrono::minutes(1), process, &QProcess::kill);
    process->setProcessEnvironment(environmentWith(env));
    process->start(command.front(), command.mid(1));
}

} // namespace

std::string hostSurveyText() {
    // In Base64, as Windows would change its line breaks on the way.
    return QByteArray::fromStdString(protocol::frameGpus(gpu::surveyGpus())).toBase64().toStdString();
}

void surveyHost(const QString& agent, const std::map<std::string, std::string>& env, QObject* owner,
                const std::function<void(const GpuList&)>& handler) {
    capture({programBeside(agent, "warpglass-cli"), surveyFlag}, env, owner, [handler](const QByteArray& output) {
        const auto list = protocol::findGpus(QByteArray::fromBase64(output).toStdString());
        handler(list ? *list : GpuList{.problem = "The NVIDIA driver crashed or hung when it was asked for its GPUs."});
    });
}

QStringList parseDistributions(const QByteArray& output) {
    const bool isWide = output.contains('\0');
    QString text = QStringDecoder(isWide ? QStringConverter::Utf16LE : QStringConverter::Utf8)(output);
    auto names = text.remove('\r').split('\n', Qt::SkipEmptyParts);
    // Docker's own have no shell to speak of.
    names.removeIf([](const QString& name) { return name.startsWith("docker-desktop"); });
    return names;
}

void listDistributions(QObject* owner, const std::function<void(const QStringList&)>& handler) {
    capture({"wsl.exe", "--list", "--quiet"}, {}, owner,
            [handler](const QByteArray& output) { handler(parseDistributions(output)); });
}

} // namespace warpglass::client
