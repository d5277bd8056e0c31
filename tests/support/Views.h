#pragma once

#include "support/Window.h"

/// Working the views of warps, memory and code.
namespace warpglass::test {

void reveal(Window& window, Qt::Key letter);

void showMemory(Window& window, const QString& expression);
/// The n-th cell of the page, whatever the number of columns.
QModelIndex memoryCell(Window& window, int number);
void editCell(Window& window, const char* viewName, const QModelIndex& cell, const QString& text);

void showArray(Window& window, const QString& expression, const QString& shape = {}, const QString& pitch = {});
void awaitArray(Window& window);

void chooseText(Window& window, const char* comboName, const QString& text);
void clickWarp(Window& window, std::size_t index);
QModelIndex registerCell(Window& window, const QString& name, int column);

} // namespace warpglass::test
