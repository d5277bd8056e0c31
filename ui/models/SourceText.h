#pragma once

#include <QStringList>

/// Pure functions over the text of sources and their names.
namespace warpglass::ui {

/// What to evaluate for the word at a column: "p.lo" on lo, "y[i]" on the bracket. Empty when it is no variable.
QString expressionAt(const QString& line, int column);

/// The paths that hold the query's letters in order, best first: names before folders, the user's before the system's.
QStringList rankPaths(const QStringList& paths, const QString& query);

/// The source to show first for a program: its namesake, or else its first of CUDA. Empty when none is the user's.
std::string likeliestSource(const std::vector<std::string>& files, const std::string& program);

} // namespace warpglass::ui
