#pragma once

#include "base/Result.h"
#include "client/Strings.h"
#include "widgets/Controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

class QCheckBox;
class QPlainTextEdit;
class QSpinBox;

namespace warpglass::ui {

/// A dialog with a form, which deletes itself when it is closed. When its input is refused, it shows the reason and
/// stays open with all that was typed.
class FormDialog : public QDialog {
    Q_OBJECT
public:
    void accept() override;

protected:
    enum class PathKind { File, Folder };

    FormDialog(QWidget* parent, const QString& title);

    QFormLayout* form() const { return m_form; }
    /// Returns the horizontal layout that holds the form, so that a subclass can put something beside the form.
    QBoxLayout* body() const { return m_body; }
    QDialogButtonBox* buttons() const { return m_buttons; }

    QLineEdit* addText(const QString& label, const char* name, const QString& placeholder, std::string_view text = {});
    QPlainTextEdit* addLines(const QString& label, const char* name, const QString& placeholder);
    QCheckBox* addCheck(const char* name, const QString& text);
    /// Adds a field with a Browse button. `browseElsewhere` may replace the file dialog, and returns true if it has.
    QLineEdit* addPath(const QString& label, const char* name, const QString& placeholder, PathKind kind,
                       const std::function<bool(QLineEdit*)>& browseElsewhere = {});
    /// Adds a row of several widgets. The label's mnemonic gives the focus to `firstField`.
    void addRow(const QString& label, QWidget* row, QWidget* firstField);
    /// Adds a spin box. It shows `leastText` in place of its minimum, `least`.
    QSpinBox* addCount(const QString& label, const char* name, int least, const QString& leastText, unsigned value);
    void addHint(const QString& text);
    /// Shows the status's error below the form, or clears the last one. Returns true on success.
    bool passes(const Status& status);

    static std::string trimmedText(const QLineEdit* edit) { return edit->text().trimmed().toStdString(); }

    /// Validates and stores the input. An error keeps the dialog open.
    virtual Status apply() = 0;

private:
    QFormLayout* m_form = new QFormLayout;
    QBoxLayout* m_body = new QHBoxLayout;
    QLabel* m_problem = plainLabel({}, "problem");
    QDialogButtonBox* m_buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
};

} // namespace warpglass::ui
