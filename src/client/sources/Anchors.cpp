#include "client/sources/Anchors.h"

#include "client/Strings.h"

#include <algorithm>

namespace warpglass::client {
namespace {

constexpr int contextLines = 3;

QString textAt(const QStringList& lines, int line) {
    constexpr qsizetype longest = 100;
    return lines.value(line - 1).simplified().left(longest);
}

/// A lone brace or an empty line occurs in too many places to identify one, so it gets the least weight.
int weightOf(const QString& text, int distance) {
    const bool isDistinctive = std::ranges::any_of(text, [](QChar each) { return each.isLetterOrNumber(); });
    return !isDistinctive ? 1 : distance == 0 ? 16 : 2 * (contextLines + 1 - std::abs(distance));
}

} // namespace

std::string anchorAt(const QStringList& lines, int line) {
    QStringList texts;
    for (int distance = -contextLines; distance <= contextLines; ++distance)
        texts << textAt(lines, line + distance);
    return texts.join('\n').toStdString();
}

int followAnchor(const QStringList& lines, int line, const std::string& anchor) {
    constexpr int leastSimilarity = 8;
    const auto wanted = qt(anchor).split('\n');
    if (wanted.size() != 2 * contextLines + 1 || anchorAt(lines, line) == anchor)
        return line;
    std::vector<int> similarity(static_cast<std::size_t>(lines.size()) + 1);
    for (int seen = 1; seen <= lines.size(); ++seen) {
        const auto text = textAt(lines, seen);
        for (int distance = -contextLines; distance <= contextLines; ++distance) {
            if (const int own = seen - distance;
                own >= 1 && own <= lines.size() && text == wanted[contextLines + distance])
                similarity[static_cast<std::size_t>(own)] += weightOf(text, distance);
        }
    }
    auto best = std::tuple(leastSimilarity, std::numeric_limits<int>::min(), line);
    for (int each = 1; each <= lines.size(); ++each)
        best = std::max(best, {similarity[static_cast<std::size_t>(each)], -std::abs(each - line), each});
    return std::get<2>(best);
}

} // namespace warpglass::client
