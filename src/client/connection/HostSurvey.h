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

/// The GPUs of the front end's own machine, for where no agent runs: on Windows. The warpglass-cli beside
/// `agent` asks the driver.
void surveyHost(const QString& agent, const std::map<std::string, std::string>& env, QObject* owner,
                const std::function<void(const GpuList&)>& handler);

/// WSL's distributions, from what `wsl.exe --list --quiet` prints: UTF-16, or UTF-8 under `WSL_UTF8=1`.
QStringList parseDistributions(const QByteArray& output);
/// None when there is no WSL.
void listDistributions(QObject* owner, const std::function<void(const QStringList&)>& handler);

} // namespace warpglass::client
