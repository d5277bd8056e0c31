#pragma once

#include <QString>

namespace warpglass::ui {

/// Returns the expression at a column, such as "p.lo" on lo or "y[i]" on a bracket. Empty if no variable is there.
QString expressionAt(const QString& line, int column);

} // namespace warpglass::ui
