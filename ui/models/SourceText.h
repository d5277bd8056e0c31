#pragma once

#include <QString>

namespace warpglass::ui {

/// What to evaluate for the word at a column: "p.lo" on lo, "y[i]" on the bracket. Empty when it is no variable.
QString expressionAt(const QString& line, int column);

} // namespace warpglass::ui
