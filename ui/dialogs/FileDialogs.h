#pragma once

#include <QString>
#include <functional>

class QWidget;

/// These functions return at once, and call the handler only if the user chooses a path.
namespace warpglass::ui {

using PathHandler = std::function<void(const QString& path)>;

void chooseFile(QWidget* parent, const QString& title, const QString& filter, const PathHandler& handler);
void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestedName, const PathHandler& handler);
void chooseFolder(QWidget* parent, const QString& title, const PathHandler& handler);

} // namespace warpglass::ui
