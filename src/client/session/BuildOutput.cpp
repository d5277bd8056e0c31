#include "client/session/BuildOutput.h"

#include "base/SourcePath.h"

#include <QDir>
#include <QRegularExpression>

namespace warpglass::client {

std::vector<BuildLine> readBuildOutput(const QString& output, QString folder) {
    static const QRegularExpression colours(R"(\x1b\[[0-9;]*[mK])");
    static const QRegularExpression place(
        R"(^(?:In file included from |\s+from )?(\S.{0,999}?)(?:\((\d{1,9})(?:,\d+)?\) ?:|:(\d{1,9})[:,]))");
    static const QRegularExpression entering(R"(^(?:g?make|ninja)\S*: Entering directory [`'](.*)'$)");
    static const QRegularExpression error(R"(\berror\b[^:]{0,12}:|undefined reference)");
    const auto absolute = [&folder](const QString& path) {
        const bool isWhole = isAbsolutePath(path.toStdString()) || folder.isEmpty();
        return QDir::cleanPath(isWhole ? path : folder + '/' + path);
    };
    std::vector<BuildLine> lines;
    for (const auto& text : QString(output).remove(colours).remove('\r').split('\n', Qt::SkipEmptyParts)) {
        auto& line = lines.emplace_back(BuildLine{.text = text, .isError = text.contains(error)});
        if (const auto moved = entering.match(text); moved.hasMatch()) {
            folder = absolute(moved.captured(1));
        } else if (const auto named = place.match(text); named.hasMatch() && !named.captured(1).contains(": ")) {
            line.file = absolute(named.captured(1));
            line.line = (named.captured(2) + named.captured(3)).toInt();
        }
    }
    return lines;
}

} // namespace warpglass::client
