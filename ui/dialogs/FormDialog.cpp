#include "dialogs/FormDialog.h"

#include "dialogs/FileDialogs.h"
#include "models/Colors.h"

#include <QCheckBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

namespace warpglass::ui {

FormDialog::FormDialog(QWidget* parent, const QString& title) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    auto red = m_problem->palette();
    red.setColor(QPalette::WindowText, colors().danger);
    m_problem->setPalette(red);
    m_problem->setWordWrap(true);
    connect(m_buttons, &QDialogButtonBox::accepted, this, &FormDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &FormDialog::reject);

    m_body->setSpacing(14);
    m_body->addLayout(m_form, 1);
    m_form->setSpacing(7);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_body, 1);
    layout->addWidget(m_problem);
    layout->addWidget(m_buttons);
}

void FormDialog::accept() {
    if (passes(apply()))
        QDialog::accept();
}

QLineEdit* FormDialog::addText(const QString& label, const char* name, const QString& placeholder,
                               std::string_view text) {
    auto* edit = lineEdit(name, placeholder);
    edit->setText(qt(text));
    m_form->addRow(label, edit);
    return edit;
}

QPlainTextEdit* FormDialog::addLines(const QString& label, const char* name, const QString& placeholder) {
    auto* edit = new QPlainTextEdit;
    edit->setObjectName(name);
    edit->setPlaceholderText(placeholder);
    edit->setTabChangesFocus(true);
    m_form->addRow(label, edit);
    return edit;
}

QCheckBox* FormDialog::addCheck(const char* name, const QString& text) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    m_form->addRow(QString(), box);
    return box;
}

QLineEdit* FormDialog::addPath(const QString& label, const char* name, const QString& placeholder, PathKind kind,
                               const std::function<bool(QLineEdit*)>& browseElsewhere) {
    auto* edit = lineEdit(name, placeholder);
    const auto browse = [this, edit, kind, browseElsewhere, title = QString(label).remove('&')] {
        if (browseElsewhere && browseElsewhere(edit))
            return;
        const auto take = [edit](const QString& path) { edit->setText(path); };
        if (kind == PathKind::File)
            chooseFile(this, title, {}, take);
        else
            chooseFolder(this, title, take);
    };
    auto* row = new QWidget;
    auto* layout = controlRow(row);
    layout->setContentsMargins({});
    layout->addWidget(edit);
    layout->addWidget(pushButton(qPrintable(edit->objectName() + "Browse"), tr("Browse…"), this, browse));
    addRow(label, row, edit);
    return edit;
}

void FormDialog::addRow(const QString& label, QWidget* row, QWidget* firstField) {
    auto* title = plainLabel(label);
    title->setBuddy(firstField);
    m_form->addRow(title, row);
}

QSpinBox* FormDialog::addCount(const QString& label, const char* name, int least, const QString& leastText,
                               unsigned value) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, 999'999'999);
    box->setSpecialValueText(leastText);
    box->setValue(static_cast<int>(value));
    box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_form->addRow(label, box);
    return box;
}

void FormDialog::addHint(const QString& text) {
    auto* hint = plainLabel(text);
    hint->setForegroundRole(QPalette::PlaceholderText);
    m_form->addRow(QString(), hint);
}

bool FormDialog::passes(const Status& status) {
    m_problem->setText(status ? QString() : qt(status.error().message));
    return static_cast<bool>(status);
}

} // namespace warpglass::ui
