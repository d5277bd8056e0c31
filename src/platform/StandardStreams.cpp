#include "platform/StandardStreams.h"

#include <cerrno>
#include <cstdio>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <csignal>
#include <unistd.h>
#endif

namespace warpglass::platform {

void makeStreamsBinary() {
#ifdef _WIN32
    for (const int stream : {0, 1}) {
        if (_isatty(stream) == 0)
            _setmode(stream, _O_BINARY);
    }
    SetConsoleOutputCP(CP_UTF8);
#endif
}

bool isInputATerminal() {
    return ::isatty(0) != 0;
}

void failReadsInBackground() {
#ifndef _WIN32
    std::signal(SIGTTIN, SIG_IGN);
#endif
}

std::string readInput() {
    constexpr unsigned longestPiece = 256U << 10U;
    std::string bytes(longestPiece, '\0');
    auto length = ::read(0, bytes.data(), longestPiece);
    while (length < 0 && errno == EINTR)
        length = ::read(0, bytes.data(), longestPiece);
    bytes.resize(length > 0 ? static_cast<std::size_t>(length) : 0);
    return bytes;
}

std::error_code writeOutput(std::string_view bytes) {
    const bool isWritten =
        std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
    return isWritten ? std::error_code() : std::error_code(errno, std::generic_category());
}

} // namespace warpglass::platform
