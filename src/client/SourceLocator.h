#pragma once

#include "core/Result.h"

#include <QMultiHash>
#include <QStringList>

namespace warpglass::client {

/// Finds the user's copy of a source file that the debug information names by where it once was.
class SourceLocator {
public:
    SourceLocator() = default;
    /// Lists all that is below the folders, which can take a while. It gives up after 500,000 entries.
    explicit SourceLocator(const QStringList& folders);

    /// Among files of the same name, takes the one whose folders match the recorded path furthest.
    /// Empty when there is none.
    QString locate(const QString& recorded) const;

private:
    QMultiHash<QString, QString> m_pathsByName;
};

constexpr qint64 largestSource = qint64{32} << 20;

/// With `\n` line ends, from UTF-8, UTF-16 or Latin-1. Refuses what is binary, or over 32 MiB.
Result<QString> readSource(const QString& path);

} // namespace warpglass::client
