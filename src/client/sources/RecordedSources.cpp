#include "client/sources/RecordedSources.h"

#include "base/SourcePath.h"
#include "client/Strings.h"
#include "client/files/Locations.h"
#include "client/files/Saving.h"
#include "protocol/ReplayMessages.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

namespace warpglass::client {
namespace {

bool holds(const QFileInfo& path, const QByteArray& text) {
    QFile file(path.filePath());
    return path.isFile() && path.size() == text.size() && file.open(QIODevice::ReadOnly) && file.readAll() == text;
}

QString fileWithText(const RecordedSource& source) {
    const auto text = QByteArray::fromStdString(source.text);
    // A recording may come from anyone, so a path that it names is never opened unless it is a plain file on this
    // machine.
    const QFileInfo original(source.file.starts_with("//") || source.file.starts_with("\\\\") ? QString()
                                                                                              : qt(source.file));
    if (holds(original, text))
        return QDir::cleanPath(original.absoluteFilePath());
    const auto folder =
        cacheFolder() + "/recorded/" + QCryptographicHash::hash(text, QCryptographicHash::Sha256).toHex().left(16);
    const auto copy = folder + '/' + qt(baseName(source.file)).replace(QRegularExpression(R"([\\/:])"), "_");
    QDir().mkpath(folder);
    // Another window may be showing the copy, and would take a new file for an edit.
    return holds(QFileInfo(copy), text) || saveFile(copy, text) ? copy : QString();
}

} // namespace

RecordedSources::RecordedSources(AgentConnection& agent) {
    agent.listen<protocol::RecordedSourceEvent>(
        [this](const RecordedSource& source) { m_paths[qt(source.file)] = fileWithText(source); });
}

QString RecordedSources::locate(const QString& recorded) const {
    const auto found = m_paths.find(recorded);
    return found != m_paths.end() ? found->second : QString();
}

} // namespace warpglass::client
