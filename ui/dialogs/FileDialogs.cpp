#include "dialogs/FileDialogs.h"

#include <QFileDialog>

namespace warpglass::ui {
namespace {

QFileDialog* makeDialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode, const PathHandler& handler) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, handler);
    return dialog;
}

} // namespace

void chooseFile(QWidget* parent, const QString& title, const QString& filter, const PathHandler& handler) {
    auto* dialog = makeDialog(parent, title, QFileDialog::ExistingFile, handler);
    dialog->setNameFilter((filter.isEmpty() ? "" : filter + ";;") + QFileDialog::tr("All files (*)"));
    dialog->open();
}

void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestedName, const PathHandler& handler) {
    auto* dialog = makeDialog(parent, title, QFileDialog::AnyFile, handler);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suggestedName.section('.', -1));
    dialog->selectFile(suggestedName);
    dialog->open();
}

void chooseFolder(QWidget* parent, const QString& title, const PathHandler& handler) {
    auto* dialog = makeDialog(parent, title, QFileDialog::Directory, handler);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    dialog->open();
}

} // namespace warpglass::ui
