#pragma once

namespace warpglass::cudagdb {

/// The kinds of data that a recording holds besides MI, each with the letter that marks its lines.
enum class Traffic : char {
    File = 'f',     ///< What the last `dump` command wrote.
    Mappings = 'm', ///< The text of /proc/PID/maps.
    Module = 'c',   ///< The path of one of cuda-gdb's copies of a cubin, a zero, and the cubin.
    Library = 'l',  ///< A message of the injected library.
    Answer = 'a',   ///< The library's question has been answered.
};

} // namespace warpglass::cudagdb
