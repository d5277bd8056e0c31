#include "cli/StandardStreams.h"

#include <cerrno>
#include <cstdio>
#include <qplatformdefs.h>

namespace warpglass::cli {

void makeStreamsBinary() {
#ifdef Q_OS_WIN
    for (const int stream : {0, 1}) {
        if (_isatty(stream) == 0)
            _setmode(stream, _O_BINARY);
    }
#endif
}

bool isInputATerminal() {
#ifdef Q_OS_WIN
    return _isatty(0) != 0;
#else
    return isatty(0) != 0;
#endif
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

std::error_code writeOutput(std::string_view bytes) {
    const bool isWritten =
        std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
    return isWritten ? std::error_code() : std::error_code(errno, std::generic_category());
}

} // namespace warpglass::cli
