#include "models/SourceRanking.h"

#include "base/SourcePath.h"

namespace warpglass::ui {
namespace {

bool isSubsequence(const QString& query, const QString& text) {
    qsizetype at = -1;
    return std::all_of(query.begin(), query.end(), [&](QChar letter) {
        at = text.indexOf(letter, at + 1, Qt::CaseInsensitive);
        return at >= 0;
    });
}

} // namespace

std::string likeliestSource(const std::vector<std::string>& files, const std::string& program) {
    const auto rank = [&](const std::string& file) {
        const auto name = baseName(file);
        const auto stem = name.substr(0, name.rfind('.'));
        return std::tuple(isSystemSource(file), stem != baseName(program), !name.ends_with(".cu"), stem != "main");
    };
    const auto best = std::ranges::min_element(files, {}, rank);
    return best == files.end() || isSystemSource(*best) ? std::string() : *best;
}

QStringList rankPaths(const QStringList& paths, const QString& query) {
    const auto wanted = QString(query).remove(' ');
    std::vector<std::tuple<int, bool, qsizetype, QString>> ranked;
    for (const auto& path : paths) {
        const auto name = path.section('/', -1);
        const int closeness = name.startsWith(wanted, Qt::CaseInsensitive) ? 0
                              : name.contains(wanted, Qt::CaseInsensitive) ? 1
                              : isSubsequence(wanted, name)                ? 2
                              : path.contains(wanted, Qt::CaseInsensitive) ? 3
                                                                           : -1;
        const bool system = isSystemSource(path.toStdString());
        if (closeness >= 0)
            ranked.emplace_back(closeness + (system ? 2 : 0), system, name.size(), path);
    }
    std::sort(ranked.begin(), ranked.end());
    QStringList best;
    for (const auto& entry : ranked)
        best << std::get<QString>(entry);
    return best;
}

} // namespace warpglass::ui
