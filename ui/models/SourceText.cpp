#include "models/SourceText.h"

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

} // namespace warpglass::ui
