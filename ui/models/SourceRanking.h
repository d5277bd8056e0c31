#pragma once

#include <QStringList>

namespace warpglass::ui {

/// Returns the paths that match a fuzzy query, best first: file names before folders, user code before system code.
QStringList rankPaths(const QStringList& paths, const QString& query);

/// Picks the source to open first: one named like the program, or else a .cu file. Empty if all are system sources.
std::string likeliestSource(const std::vector<std::string>& files, const std::string& program);

} // namespace warpglass::ui
