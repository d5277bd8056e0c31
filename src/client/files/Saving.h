#pragma once

#include "base/Result.h"

#include <QString>

class QSaveFile;

namespace warpglass::client {

/// Commits only a fully written file. In Qt 6.4, `QSaveFile::commit` replaces the old file even on a full disk.
bool commitWhole(QSaveFile& file);

Error cannotWrite(const QSaveFile& file);

enum class Readers { Usual, OwnerOnly };

/// Replaces a file in one step, or leaves it as it was. An error's message is only the system's reason, not a sentence.
Status saveFile(const QString& path, const QByteArray& bytes, Readers readers = Readers::Usual);

} // namespace warpglass::client
