#pragma once

#include <QSyntaxHighlighter>

namespace warpglass::ui {

class CudaHighlighter : public QSyntaxHighlighter {
    Q_OBJECT
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override;

private:
    /// Colours a block comment up to its end or the line's end, and returns the position after it.
    int finishComment(const QString& text, int start, int searchFrom);
};

} // namespace warpglass::ui
