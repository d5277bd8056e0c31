#include "client/Saving.h"

#include <QSaveFile>

namespace warpglass::client {

bool commitWhole(QSaveFile& file) {
    return file.flush() && file.commit();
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
