#include "models/SourceText.h"

#include "core/SourcePath.h"

namespace warpglass::ui {
namespace {

bool isWordCharacter(QChar character) {
    return character.isLetterOrNumber() || character == '_';
}

/// The position of the bracket that pairs with the one at `from`, or -1.
int partnerOf(const QString& line, int from) {
    const int direction = line[from] == '[' ? 1 : -1;
    int depth = 0;
    for (int at = from; at >= 0 && at < line.size(); at += direction) {
        depth += line[at] == '[' ? 1 : line[at] == ']' ? -1 : 0;
        if (depth == 0)
            return at;
    }
    return -1;
}

/// Walks left over names, subscripts and member accesses.
int startOfPostfix(const QString& line, int end) {
    int start = end;
    while (true) {
        while (start > 0 && line[start - 1] == ']' && partnerOf(line, start - 1) >= 0)
            start = partnerOf(line, start - 1);
        while (start > 0 && isWordCharacter(line[start - 1]))
            --start;
        const auto before = QStringView(line).left(start);
        if (before.endsWith(u"->") || before.endsWith(u"::"))
            start -= 2;
        else if (before.endsWith('.'))
            start -= 1;
        else
            return start;
    }
}

bool isSubsequence(const QString& query, const QString& text) {
    qsizetype at = -1;
    return std::all_of(query.begin(), query.end(), [&](QChar letter) {
        at = text.indexOf(letter, at + 1, Qt::CaseInsensitive);
        return at >= 0;
    });
}

} // namespace

QString expressionAt(const QString& line, int column) {
    if (column < 0 || column >= line.size() || line.left(column).contains("//"))
        return {};
    int end = column;
    if (line[column] == '[' || line[column] == ']') {
        const int partner = partnerOf(line, column);
        end = partner < 0 ? column : std::max(column, partner) + 1;
    }
    while (end < line.size() && isWordCharacter(line[column]) && isWordCharacter(line[end]))
        ++end;
    if (end == column || QStringView(line).mid(end).trimmed().startsWith('('))
        return {};
    const int start = startOfPostfix(line, end);
    return line[start].isLetter() || line[start] == '_' ? line.mid(start, end - start) : QString();
}

std::string likeliestSource(const std::vector<std::string>& files, const std::string& program) {
    const auto rank = [&](const std::string& file) {
        const auto name = baseName(file);
        const auto stem = name.substr(0, name.rfind('.'));
        return std::tuple(isSystemSource(file), stem != baseName(program), !name.ends_with(".cu"), stem != "main");
    };
    const auto best =
        std::min_element(files.begin(), files.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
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
