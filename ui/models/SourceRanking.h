#pragma once

#include <QStringList>

namespace warpglass::ui {

/// The paths that hold the query's letters in order, best first: names before folders, the user's before the system's.
QStringList rankPaths(const QStringList& paths, const QString& query);

/// The source to show first for a program: its namesake, or else its first of CUDA. Empty when none is the user's.
std::string likeliestSource(const std::vector<std::string>& files, const std::string& program);

} // namespace warpglass::ui
