#pragma once

#include "base/Result.h"

#include <QDialog>

class QBoxLayout;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace warpglass::ui {

/// A form that deletes itself when closed. When its input is refused it says why, and stays open with all that was
/// typed.
class FormDialog : public QDialog {
    Q_OBJECT
public:
    void accept() override;

protected:
    enum class PathKind { File, Folder };

    FormDialog(QWidget* parent, const QString& title);

    QFormLayout* form() const { return m_form; }
    /// The row that holds the form, for what goes beside it.
    QBoxLayout* body() const { return m_body; }
    /// `elsewhere` may take over the browsing, and then returns true.
    void addPathRow(const QString& label, QLineEdit* edit, PathKind kind, const std::function<bool()>& elsewhere = {});
    /// For a row of several widgets. The label's key leads to the first field.
    void addRow(const QString& label, QWidget* row, QWidget* firstField);
    /// `leastText` stands for the least number.
    QSpinBox* addCount(const QString& label, const char* name, int least, const QString& leastText, unsigned value);
    void addHint(const QString& text);
    /// Shows the error, if there is one.
    bool passes(const Status& status);

    virtual Status apply() = 0;

private:
    QFormLayout* m_form;
    QBoxLayout* m_body;
    QLabel* m_problem;
};

} // namespace warpglass::ui
