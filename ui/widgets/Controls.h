#pragma once

#include "widgets/Icons.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>
#include <functional>

class QPlainTextEdit;

/// Qt's controls, set up in this program's style. A `name` is the object name, which assistive tools and tests use.
namespace warpglass::ui {

/// Makes a label that never interprets its text as HTML.
QLabel* plainLabel(const QString& text, const char* name = "");
QLineEdit* lineEdit(const char* name, const QString& placeholder);
QComboBox* choiceBox(const char* name, const QString& title, const QStringList& items);

QToolButton* glyphButton(Glyph glyph, const QString& toolTip, QObject* owner, const std::function<void()>& onClick);
/// Makes a button that never becomes its dialog's default button.
QPushButton* pushButton(const char* name, const QString& text, QObject* owner, const std::function<void()>& onClick);
QToolButton* actionButton(QAction* action);
/// Adds an action whose key works while the widget or one of its children has the focus.
QAction* localAction(QWidget* widget, const QString& text, const QKeySequence& key,
                     const std::function<void()>& onTrigger);

/// One entry of a row or a column: a widget or a nested layout, with its stretch factor.
struct LayoutEntry {
    LayoutEntry() = default;
    LayoutEntry(QWidget* child, int factor = 0) : widget(child), stretch(factor) {}
    LayoutEntry(QLayout* child, int factor = 0) : layout(child), stretch(factor) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};
/// An entry that fills the free space of its row or column.
inline constexpr LayoutEntry freeSpace{};

QHBoxLayout* controlRow(QWidget* parent = nullptr);
QHBoxLayout* controlRow(std::initializer_list<LayoutEntry> entries);
QVBoxLayout* tightColumn(QWidget* parent, std::initializer_list<LayoutEntry> entries = {});
QTreeView* flatList(const char* name, QAbstractItemModel* model);
/// Makes a table for numbers, with the code font and rows of equal height.
QTableView* numberTable(const char* name, QAbstractItemModel* model);

/// Calls the handler when the user clicks a row of the view, or activates one with the keyboard.
void onRowChosen(QAbstractItemView* view, QObject* owner, const std::function<void(const QModelIndex&)>& handler);

void copyToClipboard(const QString& text);

/// Disables or enables a widget. One that has the keyboard focus stays enabled, so that it does not lose the focus.
void setMuted(QWidget* widget, bool isMuted);

/// Returns the editor's lines, trimmed, without the empty ones.
std::vector<std::string> linesOf(const QPlainTextEdit* edit);

/// Gives each column but the last the room that it needs, up to half of the view or 200 pixels, whichever is more.
void fitColumns(QTreeView* view);

/// Shows a placeholder text in the middle of a view whenever the view has no rows.
void setEmptyText(QAbstractItemView* view, const QString& text);

} // namespace warpglass::ui
