#pragma once

#include <QString>

#include <map>

class QProcessEnvironment;

/// Where Warpglass keeps things on the user's own machine.
namespace warpglass::client {

QString settingsFile();
QString logFolder();
QString cacheFolder();
/// `CrashCatcher` has the driver write its dumps into this folder.
QString dumpFolder();

/// The agent that was installed beside this program. It is a Linux program on Windows too.
QString localAgent();
QString programBeside(const QString& agent, const QString& name);

/// Returns this process's environment, with `variables` added or replaced.
QProcessEnvironment environmentWith(const std::map<std::string, std::string>& variables);

} // namespace warpglass::client
