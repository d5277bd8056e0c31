#pragma once

#include "base/Result.h"
#include "protocol/Payload.h"

#include <QString>

/// Reading the text files that users save. Each is UTF-8, unless a byte-order mark says that it is UTF-16 or UTF-32.
namespace warpglass::client {

struct SourceText {
    QString text;        ///< All line ends are `\n`.
    std::string problem; ///< Says why some characters are U+FFFD. It is empty when the whole file was decoded.
};

constexpr qint64 largestSource = qint64{32} << 20;

/// Refuses a file that is binary, or over 32 MiB.
Result<SourceText> readSource(const QString& path);

/// Converts a configuration file to UTF-8 without a byte-order mark. Bytes that are taken for UTF-8 are not checked.
Result<std::string> configurationText(const QByteArray& bytes);

/// Reads a configuration file. It refuses one of over 8 MiB.
Result<std::string> readSmallFile(const QString& path);

/// Parses JSON as Visual Studio Code does: comments are allowed, and so are commas before closing brackets.
Result<nlohmann::json> parseLooseJson(std::string text);

} // namespace warpglass::client
