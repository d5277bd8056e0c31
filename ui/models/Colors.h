#pragma once

#include <QColor>

namespace warpglass::ui {

/// The colours that carry a meaning, such as an error or a changed value. `colors` returns those of the current theme.
struct Colors {
    QColor muted;
    QColor accent;
    QColor good;
    QColor caution;
    QColor cautionBackground;
    QColor danger;
    QColor dangerBackground;
    QColor infoBackground;
    QColor changed;
    QColor currentLine;
    QColor callerLine;
    QColor marker;
    QColor bar;
    QColor keyword;
    QColor cudaWord;
    QColor comment;
    QColor literal;
    QColor number;
    QColor directive;
};

const Colors& colors();

} // namespace warpglass::ui
