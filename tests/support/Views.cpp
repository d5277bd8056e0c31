#include "support/Views.h"

#include "panels/ArrayPage.h"
#include "widgets/WarpMapView.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QtTest/qtestmouse.h>

namespace warpglass::test {

void reveal(Window& window, Qt::Key letter) {
    window.pressAndSettle(Qt::ALT | Qt::SHIFT | letter);
}

void showMemory(Window& window, const QString& expression) {
    reveal(window, Qt::Key_M);
    window.enter("memoryAddress", expression);
    window.settle();
}

QModelIndex memoryCell(Window& window, int number) {
    const auto& cells = window.model("memory");
    const bool hasText = cells.headerData(cells.columnCount() - 1, Qt::Horizontal) == "Text";
    const int perRow = std::max(1, cells.columnCount() - (hasText ? 1 : 0));
    return cells.index(number / perRow, number % perRow);
}

void editCell(Window& window, const char* viewName, const QModelIndex& cell, const QString& text) {
    window.clickCell(viewName, cell);
    window.press(Qt::Key_F2);
    window.press(Qt::CTRL | Qt::Key_A);
    window.type(text);
    window.press(Qt::Key_Return);
    // The view commits its editor, and the panel then writes, each at the next turn of the loop.
    QCoreApplication::processEvents();
    QCoreApplication::processEvents();
    window.settle();
}

void showArray(Window& window, const QString& expression, const QString& shape, const QString& pitch) {
    reveal(window, Qt::Key_A);
    window.fill("arrayShape", shape);
    window.fill("arrayPitch", pitch);
    window.enter("arrayExpression", expression);
    awaitArray(window);
}

void awaitArray(Window& window) {
    window.settle();
    waitUntil("the array", [page = window.find<ui::ArrayPage>()] { return page->isCurrent(); });
}

void chooseText(Window& window, const char* comboName, const QString& text) {
    window.choose(comboName, window.find<QComboBox>(comboName)->findText(text));
    window.settle();
}

void clickWarp(Window& window, std::size_t index) {
    auto* map = window.find<ui::WarpMapView>();
    QTest::mouseClick(map->viewport(), Qt::LeftButton, {}, map->rectOf(index).center());
    window.settle();
}

QModelIndex registerCell(Window& window, const QString& name, int column) {
    const auto& rows = window.model("registers");
    for (int row = 0; row < rows.rowCount(); ++row) {
        if (rows.headerData(row, Qt::Vertical) == name)
            return rows.index(row, column);
    }
    return {};
}

} // namespace warpglass::test
