#include "client/Locations.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace warpglass::client {

QString settingsFile() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/warpglass/settings.json";
}

QString logFolder() {
#ifdef Q_OS_WIN
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/warpglass/logs";
#else
    return qEnvironmentVariable("XDG_STATE_HOME", QDir::homePath() + "/.local/state") + "/warpglass";
#endif
}

QString cacheFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/warpglass";
}

QString localAgent() {
    return QCoreApplication::applicationDirPath() + "/warpglass-agent";
}

} // namespace warpglass::client
