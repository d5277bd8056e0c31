#include "cli/StandardStreams.h"

#include <cerrno>
#include <qplatformdefs.h>

namespace warpglass::cli {

void makeStreamsBinary() {
#ifdef Q_OS_WIN
    for (const int stream : {0, 1}) {
        if (isatty(stream) == 0)
            _setmode(stream, _O_BINARY);
    }
#endif
}

bool isInputATerminal() {
    return isatty(0) != 0;
}

std::string readInput() {
    constexpr unsigned longestPiece = 256U << 10U;
    std::string bytes(longestPiece, '\0');
    auto length = QT_READ(0, bytes.data(), longestPiece);
    while (length < 0 && errno == EINTR)
        length = QT_READ(0, bytes.data(), longestPiece);
    bytes.resize(length > 0 ? static_cast<std::size_t>(length) : 0);
    return bytes;
}

} // namespace warpglass::cli
