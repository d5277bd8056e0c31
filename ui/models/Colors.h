#pragma once

#include <QColor>

namespace warpglass::ui {

/// The colours with a meaning, for the theme in use.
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
