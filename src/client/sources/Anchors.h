#pragma once

#include <QStringList>

/// An anchor is the text of a line and of its neighbours, by which the line is found again after an edit.
namespace warpglass::client {

/// Lines count from 1.
std::string anchorAt(const QStringList& lines, int line);

/// The line that is most like the anchor's, and of those the nearest. `line` itself when none is like it.
int followAnchor(const QStringList& lines, int line, const std::string& anchor);

} // namespace warpglass::client
