#pragma once

#include "inject/Channel.h"
#include "inject/LibraryMessages.h"

#include <string_view>

/// The library's end of the channel. Once the agent has gone, nothing here waits and every answer is empty.
namespace warpglass::inject {

/// State that is never destroyed, because a program calls CUDA until its very last moment.
template <typename State>
State& lasting() {
    static auto* const only = new State;
    return *only;
}

/// The path of this library's own file.
std::string ownPath();
/// The path of a file beside it.
std::string pathBeside(std::string_view name);

/// Does nothing where there is no channel, or where another process has claimed it.
void connect();
/// Null when the library is not connected. It then passes every call straight to the driver.
Channel* channel();

void tell(const Message& message);
/// Sends a question, and waits for its answer.
Answer ask(const Message& question);

} // namespace warpglass::inject
