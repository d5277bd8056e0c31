#pragma once

#include <QDir>

namespace warpglass::test {

/// Lists what Warpglass has in this test's temporary folder now, by name.
inline QStringList temporaryFolders() {
    return QDir::temp().entryList({"warpglass-*"});
}

} // namespace warpglass::test
