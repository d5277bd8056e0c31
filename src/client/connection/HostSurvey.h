#pragma once

#include "model/Gpu.h"

#include <QObject>

#include <functional>
#include <map>

namespace warpglass::client {

#ifdef Q_OS_WIN
constexpr bool isOnWindows = true;
#else
constexpr bool isOnWindows = false;
#endif

/// The flag that makes warpglass-cli print `hostSurveyText` and exit.
constexpr auto surveyFlag = "--survey-gpus";
std::string hostSurveyText();

/// Lists the GPUs of the front end's own machine on Windows, where no agent runs. It starts the warpglass-cli that is
/// installed beside `agent`, which asks the driver.
void surveyHost(const QString& agent, const std::map<std::string, std::string>& env, QObject* owner,
                const std::function<void(const GpuList&)>& handler);

/// Parses the output of `wsl.exe --list --quiet`, which is UTF-16, or UTF-8 under `WSL_UTF8=1`.
QStringList parseDistributions(const QByteArray& output);
/// The handler gets an empty list when WSL is not installed.
void listDistributions(QObject* owner, const std::function<void(const QStringList&)>& handler);

} // namespace warpglass::client
