#pragma once

#include "base/Result.h"
#include "platform/EventLoop.h"
#include "platform/FileDescriptor.h"

#include <memory>

namespace warpglass::platform {

/// A pseudo-terminal for the debugged program. Its output is passed on unchanged, in pieces that do not end
/// inside a UTF-8 sequence.
class Terminal {
public:
    enum class Echo { On, Off };

    static Result<std::unique_ptr<Terminal>> open(EventLoop& loop, Echo echo, Stream::Receiver receiver);

    const std::string& path() const { return m_path; }
    void type(std::string_view text);
    /// Makes the program's next read see the end of its input.
    void endInput();
    /// Records the process group of the program that is now running on the terminal, for `endProgram`.
    void noteProgram();
    /// Kills what is left of that process group. The driver's helper process can outlive a program that was killed.
    void endProgram();
    /// Delivers all the output that is still buffered, including an incomplete UTF-8 sequence at its end.
    void drain();

private:
    Terminal() = default;
    bool editsLines() const;
    void receive(std::string_view bytes);

    std::string m_path;
    FileDescriptor m_ourSide;
    FileDescriptor m_programSide; ///< Held open so that our side does not hang up before the program starts.
    std::unique_ptr<Stream> m_stream;
    Stream::Receiver m_receiver;
    std::string m_partial;
    int m_programGroup = 0;
    std::size_t m_lineLength = 0;
};

} // namespace warpglass::platform
