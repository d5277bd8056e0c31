#pragma once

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

} // namespace warpglass::client
