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
    /// Colours up to the end of the comment, and returns the position after it.
    int finishComment(const QString& text, int start, int searchFrom);
};

} // namespace warpglass::ui
