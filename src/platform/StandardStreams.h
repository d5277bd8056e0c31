#pragma once

#include <string>
#include <system_error>

/// Our own standard streams, as bytes. Qt has no call that takes whatever input is ready, and none for a terminal.
namespace warpglass::platform {

/// Stops Windows from changing the line ends in redirected streams, and from ending the input at a Ctrl+Z.
/// Its console is also told that the output is UTF-8.
void makeStreamsBinary();

bool isInputATerminal();
/// Makes reading the terminal from a shell's background job fail, instead of suspending the whole command.
void failReadsInBackground();

/// Waits for input, and returns what has arrived. The result is empty at the end of the input, or on an error.
std::string readInput();

/// Writes all the bytes to standard output at once, and waits for as long as its reader needs.
std::error_code writeOutput(std::string_view bytes);

} // namespace warpglass::platform
