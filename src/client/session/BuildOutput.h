#pragma once

#include <QString>
#include <vector>

namespace warpglass::client {

/// A compiler's message, and the place that it names.
struct BuildLine {
    QString text;
    QString file; ///< Empty when the message names no place.
    int line = 0;
    bool isError = false;
};

/// Parses the messages of nvcc, gcc, clang and MSVC. Relative paths start from `folder`, or from the one make enters.
std::vector<BuildLine> readBuildOutput(const QString& output, QString folder);

} // namespace warpglass::client
