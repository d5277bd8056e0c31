#pragma once

#include <string>
#include <system_error>

/// Our own standard streams, as bytes. Qt has no call that takes whatever input is ready, and none for a terminal.
namespace warpglass::platform {

/// Stops Windows from changing the line ends in redirected streams, and from ending the input at a Ctrl+Z.
/// Its console is also told that the output is UTF-8.
void makeStreamsBinary();

bool isInputATerminal();
/// In the background of a shell, reading the terminal then fails in place of suspending the whole command.
void failReadsInBackground();

/// Waits for input, and returns what has arrived. That is nothing at its end, or when it cannot be read.
std::string readInput();

/// Writes all the bytes to standard output at once, and waits for as long as its reader needs.
std::error_code writeOutput(std::string_view bytes);

} // namespace warpglass::platform
