#pragma once

#include "base/Result.h"

#include <QString>

class QSaveFile;

namespace warpglass::client {

/// Use this for `QSaveFile::commit`. In Qt 6.4 that replaces the old file even when the disk took none of the new one.
bool commitWhole(QSaveFile& file);

Error cannotWrite(const QSaveFile& file);

enum class Readers { Usual, OwnerOnly };

/// Replaces a file, or leaves it as it was. The error is the system's reason alone.
Status saveFile(const QString& path, const QByteArray& bytes, Readers readers = Readers::Usual);

} // namespace warpglass::client
