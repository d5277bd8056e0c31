#include "widgets/CudaHighlighter.h"

#include "models/Colors.h"

#include <QRegularExpression>
#include <QSet>

namespace warpglass::ui {
namespace {

constexpr int insideComment = 1;

QSet<QString> wordsOf(const QString& text) {
    const auto words = text.split(' ');
    return {words.begin(), words.end()};
}

std::optional<QColor> colorOf(const QString& token) {
    static const auto keywords = wordsOf(
        "alignas alignof asm auto bool break case catch char class concept const const_cast consteval constexpr "
        "continue decltype default delete do double dynamic_cast else enum explicit extern false final float for "
        "friend goto if inline int long mutable namespace new noexcept nullptr operator override private protected "
        "public reinterpret_cast requires return short signed size_t sizeof static static_assert static_cast struct "
        "switch template this throw true try typedef typename union unsigned using virtual void volatile while");
    static const auto cudaWords = wordsOf("blockDim blockIdx dim3 gridDim threadIdx warpSize <<< >>>");
    const QChar first = token.front();
    if (token.startsWith("//"))
        return colors().comment;
    if (first == '"' || first == '\'')
        return colors().literal;
    if (first.isDigit() || first == '.')
        return colors().number;
    if (first == '#' || first.isSpace())
        return colors().directive;
    if (token.startsWith("__") || cudaWords.contains(token))
        return colors().cudaWord;
    return keywords.contains(token) ? std::optional(colors().keyword) : std::nullopt;
}

} // namespace

void CudaHighlighter::highlightBlock(const QString& text) {
    static const QRegularExpression tokens(
        R"(//.*|/\*|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|^\s*#\s*\w+(?:\s*<[^>]*>)?)"
        R"(|\.?\d(?:[eEpP][+-]|[\w.'])*+|\w+|<<<|>>>(?=\s*\())");
    setCurrentBlockState(0);
    int at = previousBlockState() == insideComment ? finishComment(text, 0, 0) : 0;
    for (auto match = tokens.match(text, at); match.hasMatch(); match = tokens.match(text, at)) {
        const auto start = static_cast<int>(match.capturedStart());
        at = static_cast<int>(match.capturedEnd());
        if (match.capturedView() == u"/*")
            at = finishComment(text, start, at);
        else if (const auto color = colorOf(match.captured()))
            setFormat(start, at - start, *color);
    }
}

int CudaHighlighter::finishComment(const QString& text, int start, int searchFrom) {
    const auto close = text.indexOf("*/", searchFrom);
    const auto end = static_cast<int>(close < 0 ? text.size() : close + 2);
    setFormat(start, end - start, colors().comment);
    setCurrentBlockState(close < 0 ? insideComment : 0);
    return end;
}

} // namespace warpglass::ui
