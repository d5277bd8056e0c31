#include "dialogs/FormDialog.h"

#include "client/Strings.h"
#include "dialogs/FileDialogs.h"
#include "models/Colors.h"
#include "widgets/Controls.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace warpglass::ui {

FormDialog::FormDialog(QWidget* parent, const QString& title)
    : QDialog(parent), m_form(new QFormLayout), m_body(new QHBoxLayout), m_problem(plainLabel({}, "problem")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    auto red = m_problem->palette();
    red.setColor(QPalette::WindowText, colors().danger);
    m_problem->setPalette(red);
    m_problem->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &FormDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &FormDialog::reject);

    m_body->setSpacing(14);
    m_body->addLayout(m_form, 1);
    m_form->setSpacing(7);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_body, 1);
    layout->addWidget(m_problem);
    layout->addWidget(buttons);
}

void FormDialog::accept() {
    if (passes(apply()))
        QDialog::accept();
}

void FormDialog::addPathRow(const QString& label, QLineEdit* edit, PathKind kind,
                            const std::function<bool()>& elsewhere) {
    auto* browse = new QPushButton(tr("Browse…"));
    browse->setObjectName(edit->objectName() + "Browse");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this, edit, kind, elsewhere, title = QString(label).remove('&')] {
        if (elsewhere && elsewhere())
            return;
        const auto take = [edit](const QString& path) { edit->setText(path); };
        if (kind == PathKind::File)
            chooseFile(this, title, {}, take);
        else
            chooseFolder(this, title, take);
    });
    auto* row = new QWidget;

    auto* layout = controlRow(row);
    layout->setContentsMargins({});
    layout->addWidget(edit);
    layout->addWidget(browse);
    addRow(label, row, edit);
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
