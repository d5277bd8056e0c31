#include "client/SourceLocator.h"

#include "client/Strings.h"
#include "core/SourcePath.h"
#include "core/Text.h"

#include <QDirIterator>
#include <QStringDecoder>

namespace warpglass::client {

SourceLocator::SourceLocator(const QStringList& folders) {
    constexpr int mostEntries = 500000;
    int entries = 0;
    for (const auto& folder : folders) {
        QDirIterator walk(QDir(folder).absolutePath(), QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot,
                          QDirIterator::Subdirectories);
        while (walk.hasNext() && ++entries < mostEntries) {
            const auto entry = walk.nextFileInfo();
            if (entry.isFile())
                m_pathsByName.insert(entry.fileName(), entry.filePath());
        }
    }
}

QString SourceLocator::locate(const QString& recorded) const {
    if (const QFileInfo inPlace(recorded); inPlace.isFile())
        return QDir::cleanPath(inPlace.absoluteFilePath());
    const auto wanted = QDir::cleanPath(recorded).toStdString();
    const auto candidates = m_pathsByName.values(qt(baseName(wanted)));
    const auto rank = [&](const QString& path) {
        return std::tuple(-static_cast<int>(sharedSuffixDepth(wanted, path.toStdString())), path.count('/'), path);
    };
    const auto best = std::min_element(candidates.begin(), candidates.end(),
                                       [&](const QString& a, const QString& b) { return rank(a) < rank(b); });
    return best == candidates.end() ? QString() : *best;
}

Result<QString> readSource(const QString& path) {
    const auto refuse = [&](const std::string& why) { return badInput(concat(path.toStdString(), " ", why, ".")); };
    QFile file(path);
    if (!QFileInfo(path).isFile())
        return refuse(file.exists() ? "is not a file" : "does not exist");
    if (!file.open(QIODevice::ReadOnly))
        return refuse("cannot be read: " + file.errorString().toStdString());
    if (file.size() > largestSource)
        return refuse("is over 32 MiB, too large to show");

    const auto bytes = file.readAll();
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decoder(bytes);
    if (decoder.hasError())
        text = QString::fromLatin1(bytes);
    if (text.contains(QChar(0)))
        return refuse("is not a text file");
    // Qt would start a new line at a Unicode separator, and the compiler does not.
    return text.replace("\r\n", "\n")
        .replace('\r', '\n')
        .replace(QChar::ParagraphSeparator, ' ')
        .replace(QChar::LineSeparator, ' ');
}

} // namespace warpglass::client
