#pragma once

#include <QString>

/// Where Warpglass keeps things on the user's own machine.
namespace warpglass::client {

QString settingsFile();
QString logFolder();
QString cacheFolder();

/// The agent that was installed beside this program.
QString localAgent();

} // namespace warpglass::client
