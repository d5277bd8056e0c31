#pragma once

#include <QStringList>

/// An anchor is the text of a line and of its neighbours, by which the line is found again after an edit.
namespace warpglass::client {

/// Lines count from 1.
std::string anchorAt(const QStringList& lines, int line);

/// Returns the line that best matches the anchor, and of equals the nearest. With no match, it returns `line`.
int followAnchor(const QStringList& lines, int line, const std::string& anchor);

} // namespace warpglass::client
