#include "client/files/Saving.h"

#include <QFile>
#include <QSaveFile>

namespace warpglass::client {

bool commitWhole(QSaveFile& file) {
    // A write that is cut short sets no error, so a second flush is needed to get the reason.
    bool isFlushed = file.flush();
    if (!isFlushed)
        isFlushed = file.flush();
    return isFlushed && file.commit();
}

Error cannotWrite(const QSaveFile& file) {
    return badInput(QString("%1 cannot be written: %2.").arg(file.fileName(), file.errorString()).toStdString());
}

Status saveFile(const QString& path, const QByteArray& bytes, Readers readers) {
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && readers == Readers::OwnerOnly)
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    if (!file.isOpen() || file.write(bytes) < 0 || !commitWhole(file))
        return failure(file.errorString().toStdString());
    return Done{};
}

} // namespace warpglass::client
