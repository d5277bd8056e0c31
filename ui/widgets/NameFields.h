#pragma once

#include <QObject>
#include <functional>

class QLineEdit;
class QListView;

/// Fields that offer the names in the user's program.
namespace warpglass::ui {

/// The line at which an expression will be evaluated. Without a file, that is wherever the focus is.
struct ExpressionPlace {
    std::string file;
    int line = 0;
};

/// Knows the program's names. The main window has one as a child, and its fields and dialogs find it there.
class NameSource : public QObject {
    Q_OBJECT
public:
    /// It may be called more than once, as more names become known, or never.
    using Handler = std::function<void(const std::vector<std::string>& names)>;

    using QObject::QObject;
    /// Asks what could replace the name at the end of a text.
    virtual void complete(const std::string& text, const ExpressionPlace& place, QObject* owner,
                          const Handler& handler) = 0;
    virtual void listKernels(QObject* owner, const Handler& handler) = 0;
};

/// Makes a field offer names and members in a popup as the user types, and on Ctrl+Space.
void completeExpressions(QLineEdit* field, const ExpressionPlace& place = {});

/// Makes a list of the program's kernels, which the field's text filters. Choosing one puts its name into the field.
QListView* kernelList(QLineEdit* field);

} // namespace warpglass::ui
