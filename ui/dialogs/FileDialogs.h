#pragma once

#include <QString>
#include <functional>

class QWidget;

/// These return at once, and call back only when the user has chosen.
namespace warpglass::ui {

using PathHandler = std::function<void(const QString& path)>;

void chooseFile(QWidget* parent, const QString& title, const QString& filter, const PathHandler& handler);
void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestedName, const PathHandler& handler);
void chooseFolder(QWidget* parent, const QString& title, const PathHandler& handler);

} // namespace warpglass::ui
