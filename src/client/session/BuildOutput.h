#pragma once

#include <QString>
#include <vector>

namespace warpglass::client {

/// A compiler's message, and the place that it names.
struct BuildLine {
    QString text;
    QString file; ///< Empty when it names none.
    int line = 0;
    bool isError = false;
};

/// Knows the forms of nvcc, gcc, clang and MSVC. Relative paths start from `folder`, or from where make says it is.
std::vector<BuildLine> readBuildOutput(const QString& output, QString folder);

} // namespace warpglass::client
