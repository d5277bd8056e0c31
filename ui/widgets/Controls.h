#pragma once

#include "widgets/Icons.h"

#include <functional>

class QAbstractItemModel;
class QAbstractItemView;
class QAction;
class QComboBox;
class QHBoxLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QTableView;
class QToolButton;
class QTreeView;
class QVBoxLayout;

/// Qt's controls, set up as this program always wants them. Names are for assistive tools and tests.
namespace warpglass::ui {

/// Never takes its text for HTML.
QLabel* plainLabel(const QString& text, const char* name = "");
QLineEdit* lineEdit(const char* name, const QString& placeholder);
QComboBox* choiceBox(const char* name, const QString& title, const QStringList& items);

QToolButton* glyphButton(Glyph glyph, const QString& toolTip, QObject* owner, const std::function<void()>& onClick);
/// Never the default of its dialog.
QPushButton* pushButton(const char* name, const QString& text, QObject* owner, const std::function<void()>& onClick);
QToolButton* actionButton(QAction* action);
/// An action whose key works while the widget or one of its children has the focus.
QAction* localAction(QWidget* widget, const QString& text, const QKeySequence& key,
                     const std::function<void()>& onTrigger);

QHBoxLayout* controlRow(QWidget* parent = nullptr);
QVBoxLayout* tightColumn(QWidget* parent);
QTreeView* flatList(const char* name, QAbstractItemModel* model);
/// For numbers, in the font of code and with rows of one height.
QTableView* numberTable(const char* name, QAbstractItemModel* model);

/// Disables it, unless that would take the keyboard away from it.
void setMuted(QWidget* widget, bool isMuted);

/// Trimmed, and without the empty ones.
std::vector<std::string> linesOf(const QPlainTextEdit* edit);

/// Gives each column but the last the room that it needs, up to half of the view.
void fitColumns(QTreeView* view);

/// Says what would fill a view, in its middle, for as long as it has no rows.
void setEmptyText(QAbstractItemView* view, const QString& text);

} // namespace warpglass::ui
